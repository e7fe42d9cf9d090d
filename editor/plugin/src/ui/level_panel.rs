//! The level's panel in the inspector: Make Solid, a piece's checks, Bake navigation and the links.

use super::{button, inspector_box, is_click, key, panel::verdict, stack, text, warning};
use crate::{level::Request, preview::navigation::KINDS};
use fyrox::{
    core::pool::Handle,
    fxhash::FxHashMap,
    gui::{
        button::Button,
        message::UiMessage,
        stack_panel::StackPanel,
        text::{Text, TextMessage},
        widget::{WidgetBuilder, WidgetMessage},
        wrap_panel::WrapPanelBuilder,
        Orientation, UiNode, UserInterface,
    },
};
use surefoot::LinkKind;

/// Pixels, for one kind of link in the key.
const KEY_WIDTH: f32 = 92.0;

/// What the panel says about the selection.
#[derive(Clone, Default, PartialEq)]
pub struct LevelSummary {
    /// The meshes and terrains that Make Solid would give a collider.
    pub bare_parts: usize,
    /// The name of the selected piece or navmesh.
    pub checked: Option<String>,
    /// Its faults, or those of the selected follower's navmesh.
    pub faults: Vec<String>,
    pub can_bake: bool,
    /// How many of each kind are drawn.
    pub links: FxHashMap<LinkKind, usize>,
}

pub struct LevelPanel {
    shown: LevelSummary,
    root: Handle<UiNode>,
    solid_rows: Handle<UiNode>,
    bare_note: Handle<Text>,
    make_solid: Handle<Button>,
    verdict: Handle<Text>,
    faults: Handle<Text>,
    bake: Handle<Button>,
    /// For each of the `KINDS`, its entry in the key and that entry's text.
    link_key: [(Handle<UiNode>, Handle<Text>); KINDS.len()],
}

impl LevelPanel {
    pub fn new(head: Handle<StackPanel>, ui: &mut UserInterface) -> Self {
        let ctx = &mut ui.build_ctx();
        let bare_note = text("", ctx);
        let tip = "Gives each mesh and terrain here a collider. One undo takes it back.";
        let make_solid = button("Make Solid", tip, ctx);
        let solid_rows = stack(&[bare_note.to_base(), make_solid.to_base()], ctx);
        let (verdict, faults) = (text("", ctx), warning("", ctx));
        let tip = "Works out where characters of this size and with these moves can go.";
        let bake = button("Bake navigation", tip, ctx);
        let link_key = KINDS.map(|(_, _, color)| key(color, "", ctx));
        for (entry, _) in link_key {
            ctx[entry].set_width(KEY_WIDTH);
        }
        let entries = WidgetBuilder::new().with_children(link_key.map(|(entry, _)| entry));
        let entries = WrapPanelBuilder::new(entries)
            .with_orientation(Orientation::Horizontal)
            .build(ctx);
        let rows = [
            solid_rows,
            verdict.to_base(),
            bake.to_base(),
            faults.to_base(),
            entries.to_base(),
        ];
        Self {
            shown: LevelSummary::default(),
            root: inspector_box(&rows, head, ui),
            solid_rows,
            bare_note,
            make_solid,
            verdict,
            faults,
            bake,
            link_key,
        }
    }

    pub fn show(&mut self, summary: LevelSummary, ui: &UserInterface) {
        if self.shown == summary {
            return;
        }
        let visible = [
            (self.root, summary != LevelSummary::default()),
            (self.solid_rows, summary.bare_parts > 0),
            (self.verdict.to_base(), summary.checked.is_some()),
            (self.faults.to_base(), !summary.faults.is_empty()),
            (self.bake.to_base(), summary.can_bake),
        ];
        for (widget, is_visible) in visible {
            ui.send(widget, WidgetMessage::Visibility(is_visible));
        }
        let note = match summary.bare_parts {
            1 => "Surefoot: 1 mesh here has no collider.".to_owned(),
            count => format!("Surefoot: {count} meshes here have no collider."),
        };
        ui.send(self.bare_note, TextMessage::Text(note));
        let name = summary.checked.as_deref().unwrap_or_default();
        let verdict = format!("Surefoot: {name}\n{}", verdict(summary.faults.len(), 0));
        ui.send(self.verdict, TextMessage::Text(verdict));
        ui.send(self.faults, TextMessage::Text(summary.faults.join("\n\n")));
        for ((kind, name, _), (entry, label)) in KINDS.into_iter().zip(self.link_key) {
            let count = summary.links.get(&kind).copied().unwrap_or(0);
            ui.send(entry, WidgetMessage::Visibility(count > 0));
            ui.send(label, TextMessage::Text(format!("{name} {count}")));
        }
        self.shown = summary;
    }

    pub fn handle(&self, message: &UiMessage) -> Option<Request> {
        let buttons = [
            (self.make_solid, Request::MakeSolid),
            (self.bake, Request::Bake),
        ];
        let mut buttons = buttons.into_iter();
        buttons.find_map(|(button, request)| is_click(message, button).then_some(request))
    }
}
