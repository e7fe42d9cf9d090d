//! The panel at the top of the inspector: checks, preview and presets.

use super::{button, check_box, inspector_box, is_click, key, row, stack, text, warning};
use crate::{
    host::assets::ModelFile,
    preview::{
        gauges::{self, Readings},
        Footing,
    },
};
use fyrox::{
    core::pool::Handle,
    gui::{
        button::Button,
        check_box::{CheckBox, CheckBoxMessage},
        grid::Column,
        message::UiMessage,
        stack_panel::StackPanel,
        text::{Text, TextMessage},
        widget::WidgetMessage,
        UiNode, UserInterface, VerticalAlignment,
    },
};
use surefoot::preset::Preset;

/// What the panel says about the selection.
#[derive(Clone, Default, PartialEq)]
pub struct Summary {
    /// The selected character's name, and its faults.
    pub character: Option<(String, Vec<String>)>,
    /// What went wrong when Make Character played that character.
    pub trial_faults: Vec<String>,
    /// The model file that is selected in the asset browser.
    pub file: Option<ModelFile>,
    /// Whether the selection is a rig or a body that Make Character could work on.
    pub can_make: bool,
    /// The name of the character that the level is marked for.
    pub marked_for: Option<String>,
}

pub enum Request {
    Make,
    ApplyShipped(usize),
    ApplyFile,
    Export,
}

pub struct Panel {
    pub shows_gauges: bool,
    pub shows_marks: bool,
    shown: Option<Summary>,
    readings: Option<Readings>,
    root: Handle<UiNode>,
    title: Handle<Text>,
    make: Handle<Button>,
    /// The rows that need a character.
    character_rows: [Handle<UiNode>; 3],
    verdict: Handle<Text>,
    faults: Handle<Text>,
    file_note: Handle<Text>,
    gauges: Handle<CheckBox>,
    gauge_key: Handle<UiNode>,
    gauge_labels: [Handle<Text>; 5],
    marks: Handle<CheckBox>,
    mark_key: Handle<UiNode>,
    shipped: Vec<Handle<Button>>,
    apply_file: Handle<Button>,
    export: Handle<Button>,
}

fn capitalised(name: &str) -> String {
    let mut letters = name.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// From the numbers of faults that the set-up checks and the trial have found.
pub(super) fn verdict(set_up: usize, trial: usize) -> String {
    let checks = format!("Set-up checks: {set_up} to fix");
    let tried = format!("Trial: {trial} to fix. Make Character tries it again.");
    match (set_up, trial) {
        (0, 0) => "Set-up checks: all pass".into(),
        (_, 0) => checks,
        (0, _) => tried,
        _ => format!("{checks}\n{tried}"),
    }
}

impl Panel {
    pub fn new(head: Handle<StackPanel>, ui: &mut UserInterface) -> Self {
        let ctx = &mut ui.build_ctx();
        let title = text("", ctx);
        let tip = "Adds what is missing of a body, a capsule, the scripts and a state machine.";
        let make = button("Make Character...", tip, ctx);
        let header = row(&[title.to_base(), make.to_base()], ctx);
        ctx[title].set_vertical_alignment(VerticalAlignment::Center);

        let verdict = text("", ctx);
        let faults = warning("", ctx);
        let checks = stack(&[verdict.to_base(), faults.to_base()], ctx);
        let file_note = warning("", ctx);

        let tip = "Draws the capsule, the points that shape it, the ground probe, the tallest \
            step, the steepest slope, the highest ledge and the largest obstacle to vault.";
        let gauges = check_box("Show capsule and limits", tip, true, ctx);
        let colors = [
            gauges::CAPSULE,
            gauges::PROBE,
            gauges::STEP,
            gauges::SLOPE,
            gauges::REACH,
        ];
        let keys = colors.map(|color| key(color, "", ctx));
        let gauge_key = super::table(
            &keys.map(|key| key.0),
            &[Column::stretch(), Column::strict(110.0)],
            ctx,
        );
        let gauge_rows = stack(&[gauges.to_base(), gauge_key], ctx);

        let tip = "Colours the level's colliders for this character. It stays on while you \
            select and edit the level.";
        let marks = check_box("Mark walkable ground", tip, false, ctx);
        let mark_key = [
            (Footing::Walkable, "Walkable"),
            (Footing::TooSteep, "Too steep"),
            (Footing::NotGround, "Not ground"),
        ];
        let mark_key = mark_key.map(|(footing, meaning)| key(footing.color(), meaning, ctx).0);
        let edge_key = [
            (gauges::REACH, "Edge in reach"),
            (gauges::HIGH, "By jump or ladder"),
        ];
        let edge_key = edge_key.map(|(color, meaning)| key(color, meaning, ctx).0);
        let mark_key = stack(&[row(&mark_key, ctx), row(&edge_key, ctx)], ctx);

        let shipped = Preset::shipped().into_iter().map(|(name, _)| {
            let tip = format!("Applies the {name} preset. One undo takes it back.");
            button(&capitalised(name), &tip, ctx)
        });
        let shipped: Vec<_> = shipped.collect();
        let tip = "Applies a preset file, such as one saved from the game's tuning panel.";
        let apply_file = button("Apply preset...", tip, ctx);
        let export = button(
            "Export preset...",
            "Saves this character's settings to a file.",
            ctx,
        );
        let presets = [
            row(
                &shipped.iter().map(|b| b.to_base()).collect::<Vec<_>>(),
                ctx,
            ),
            row(&[apply_file.to_base(), export.to_base()], ctx),
        ];
        let presets = stack(&presets, ctx);

        let rows = [
            header,
            file_note.to_base(),
            checks,
            gauge_rows,
            marks.to_base(),
            mark_key,
            presets,
        ];
        let root = inspector_box(&rows, head, ui);
        Self {
            shows_gauges: true,
            shows_marks: false,
            shown: None,
            readings: None,
            root,
            title,
            make,
            character_rows: [checks, gauge_rows, presets],
            verdict,
            faults,
            file_note,
            gauges,
            gauge_key,
            gauge_labels: keys.map(|key| key.1),
            marks,
            mark_key,
            shipped,
            apply_file,
            export,
        }
    }

    pub fn show(&mut self, summary: Summary, ui: &UserInterface) {
        if self.shown.as_ref() == Some(&summary) {
            return;
        }
        let (name, faults) = summary.character.clone().unzip();
        let (faults, has_character) = (faults.unwrap_or_default(), name.is_some());
        let verdict = verdict(faults.len(), summary.trial_faults.len());
        let faults = [faults, summary.trial_faults.clone()].concat();
        let file_note = summary.file.as_ref().and_then(ModelFile::note);
        let is_marking = summary.marked_for.is_some();
        let visible = [
            (
                self.root,
                has_character || summary.can_make || is_marking || file_note.is_some(),
            ),
            (self.file_note.to_base(), file_note.is_some()),
            (self.make.to_base(), summary.can_make),
            (self.faults.to_base(), !faults.is_empty()),
            (self.marks.to_base(), has_character || is_marking),
            (self.mark_key, is_marking),
        ];
        let rows = self.character_rows.map(|row| (row, has_character));
        for (widget, is_visible) in visible.into_iter().chain(rows) {
            ui.send(widget, WidgetMessage::Visibility(is_visible));
        }
        let name = name.or(summary.marked_for.clone());
        let title = name.map_or("Surefoot".into(), |name| format!("Surefoot: {name}"));
        ui.send(
            self.file_note,
            TextMessage::Text(file_note.unwrap_or_default()),
        );
        ui.send(self.title, TextMessage::Text(title));
        ui.send(self.verdict, TextMessage::Text(verdict));
        ui.send(self.faults, TextMessage::Text(faults.join("\n\n")));
        self.shown = Some(summary);
    }

    pub fn show_readings(&mut self, readings: Readings, ui: &UserInterface) {
        // Compared as text: a value that is not a number differs even from itself.
        let labels = Self::labels(readings);
        if self.readings.replace(readings).map(Self::labels).as_ref() != Some(&labels) {
            for (widget, label) in self.gauge_labels.into_iter().zip(labels) {
                ui.send(widget, TextMessage::Text(label));
            }
        }
    }

    fn labels(readings: Readings) -> [String; 5] {
        let reach = readings
            .reach
            .map_or("No Traversal".into(), |[ledge, obstacle]| {
                format!("Mantle {ledge:.2} m, vault {obstacle:.2} m")
            });
        let capsule = readings
            .capsule
            .map_or("No capsule".into(), |(length, radius)| {
                format!("Capsule {length:.2} × {:.2} m", 2.0 * radius)
            });
        match readings.movement {
            Some([probe, step, slope]) => [
                capsule,
                format!("Probe {probe:.2} m"),
                format!("Step {step:.2} m"),
                format!("Slope {slope:.0}°"),
                reach,
            ],
            None => [
                capsule,
                "No probe".into(),
                "No step".into(),
                "No slope".into(),
                reach,
            ],
        }
    }

    pub fn handle(&mut self, message: &UiMessage, ui: &UserInterface) -> Option<Request> {
        if let Some(CheckBoxMessage::Check(on)) = message.data_from(self.gauges) {
            self.shows_gauges = *on == Some(true);
            ui.send(self.gauge_key, WidgetMessage::Visibility(self.shows_gauges));
        } else if let Some(CheckBoxMessage::Check(on)) = message.data_from(self.marks) {
            self.shows_marks = *on == Some(true);
        }
        let fixed = [
            (self.make, Request::Make),
            (self.apply_file, Request::ApplyFile),
            (self.export, Request::Export),
        ];
        let shipped = self
            .shipped
            .iter()
            .copied()
            .zip((0..).map(Request::ApplyShipped));
        let mut buttons = fixed.into_iter().chain(shipped);
        buttons.find_map(|(button, request)| is_click(message, button).then_some(request))
    }
}
