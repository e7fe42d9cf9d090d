//! The panel's widgets.

use super::library::Outcome;
use crate::tools::preset::Preset;
use fyrox::{
    core::{algebra::Matrix3, color::Color, pool::Handle},
    graph::SceneGraph,
    gui::{
        border::BorderBuilder,
        brush::Brush,
        button::{Button, ButtonBuilder, ButtonMessage},
        formatted_text::WrapMode,
        grid::{Column, GridBuilder, Row},
        message::UiMessage,
        screen::ScreenBuilder,
        scroll_viewer::{ScrollViewer, ScrollViewerBuilder, ScrollViewerMessage},
        stack_panel::{StackPanel, StackPanelBuilder},
        text::{Text, TextBuilder, TextMessage},
        text_box::{TextBox, TextBoxBuilder, TextCommitMode},
        widget::{Widget, WidgetBuilder, WidgetMessage},
        BuildContext, HorizontalAlignment, Thickness, UiNode, UserInterface, VerticalAlignment,
    },
};

/// Pixels on a screen of the usual density. Rows have fixed heights, so that no message moves what is under the cursor.
const WIDTH: f32 = 360.0;
const ROW_HEIGHT: f32 = 30.0;
const STATUS_HEIGHT: f32 = 56.0;
const MARK: &str = "Surefoot settings";
const BACKGROUND: Color = Color::opaque(38, 41, 48);
const NOTE: Color = Color::opaque(190, 200, 210);
const PROBLEM: Color = Color::opaque(255, 150, 120);

#[derive(Clone, Debug)]
pub enum Command {
    Shipped(&'static str, Preset),
    Revert,
    Load,
    Save,
}

#[derive(Debug)]
pub struct View {
    pub title: Handle<Text>,
    pub name: Handle<TextBox>,
    /// Holds the inspectors.
    pub list: Handle<StackPanel>,
    scroller: Handle<ScrollViewer>,
    status: Handle<Text>,
    buttons: Vec<(Handle<Button>, Command)>,
    close: Handle<Button>,
    scale: f32,
}

fn padded() -> WidgetBuilder {
    WidgetBuilder::new().with_margin(Thickness::uniform(3.0))
}

pub fn heading(text: &str, ctx: &mut BuildContext) -> Handle<Text> {
    TextBuilder::new(padded().with_foreground(Brush::Solid(Color::WHITE).into()))
        .with_vertical_text_alignment(VerticalAlignment::Center)
        .with_font_size(17.0.into())
        .with_text(text)
        .build(ctx)
}

impl Command {
    fn label(&self) -> &str {
        match self {
            Self::Shipped(name, _) => name,
            Self::Revert => "Revert",
            Self::Load => "Load",
            Self::Save => "Save",
        }
    }
}

fn button(label: &str, column: usize, ctx: &mut BuildContext) -> Handle<Button> {
    let label = label[..1].to_uppercase() + &label[1..];
    let widget = padded().on_column(column).with_name(&label);
    ButtonBuilder::new(widget).with_text(&label).build(ctx)
}

fn row(widget: WidgetBuilder, columns: Vec<Column>, ctx: &mut BuildContext) -> Handle<UiNode> {
    let grid = GridBuilder::new(widget).add_row(Row::stretch());
    grid.add_columns(columns).build(ctx).to_base()
}

impl View {
    pub fn new(name: &str, ctx: &mut BuildContext) -> Self {
        let mut buttons = Vec::new();
        let mut add = |row: WidgetBuilder, column, command: Command, ctx: &mut BuildContext| {
            let button = button(command.label(), column, ctx);
            buttons.push((button, command));
            row.with_child(button)
        };

        let mut presets = WidgetBuilder::new().on_row(1);
        let mut count = 0;
        for (name, preset) in Preset::shipped() {
            presets = add(presets, count, Command::Shipped(name, preset), ctx);
            count += 1;
        }
        let presets = add(presets, count, Command::Revert, ctx);
        let presets = row(presets, vec![Column::stretch(); count + 1], ctx);

        let name = TextBoxBuilder::new(padded().with_name("Name"))
            .with_vertical_text_alignment(VerticalAlignment::Center)
            .with_text_commit_mode(TextCommitMode::Immediate)
            .with_text(name)
            .build(ctx);
        let file = WidgetBuilder::new().on_row(2).with_child(name);
        let file = add(file, 1, Command::Load, ctx);
        let file = add(file, 2, Command::Save, ctx);
        let narrow = Column::strict(WIDTH / 4.0 - 3.0);
        let file = row(file, vec![Column::stretch(), narrow, narrow], ctx);

        let title = heading("", ctx);
        let close = button("Close", 1, ctx);
        let top = WidgetBuilder::new().with_child(title).with_child(close);
        let top = row(top, vec![Column::stretch(), narrow], ctx);
        let status = TextBuilder::new(padded().on_row(3).with_name("Status"))
            .with_wrap(WrapMode::Word)
            .build(ctx);
        let list = StackPanelBuilder::new(WidgetBuilder::new().with_name(MARK)).build(ctx);
        let scroller = ScrollViewerBuilder::new(WidgetBuilder::new().on_row(4));
        let scroller = scroller.with_content(list).build(ctx);

        let rows = WidgetBuilder::new()
            .with_margin(Thickness::uniform(6.0))
            .with_children([top, presets, file])
            .with_child(status)
            .with_child(scroller);
        let rows = GridBuilder::new(rows)
            .add_rows(vec![Row::strict(ROW_HEIGHT); 3])
            .add_rows(vec![Row::strict(STATUS_HEIGHT), Row::stretch()])
            .add_column(Column::stretch())
            .build(ctx);
        let panel = WidgetBuilder::new()
            .with_width(WIDTH)
            .with_horizontal_alignment(HorizontalAlignment::Right)
            .with_background(Brush::Solid(BACKGROUND).into())
            .with_child(rows);
        let panel = BorderBuilder::new(panel).with_stroke_thickness(Thickness::zero().into());
        let whole = WidgetBuilder::new().with_child(panel.build(ctx));
        let whole = row(whole, vec![Column::stretch()], ctx);
        ScreenBuilder::new(WidgetBuilder::new().with_child(whole)).build(ctx);
        Self {
            title,
            name,
            list,
            scroller,
            status,
            buttons,
            close,
            scale: 1.0,
        }
    }

    /// A handle alone does not tell: a pool that is cleared gives out the same handles again.
    pub fn is_in(&self, ui: &UserInterface) -> bool {
        ui.try_get(self.list).is_ok_and(|list| list.name() == MARK)
    }

    /// Keeps the panel's size on a screen of any density, as far as the window is wide enough.
    pub fn fit(&mut self, density: f32, ui: &UserInterface) {
        // A window that is minimized has no width.
        let scale = density.min(ui.screen_size().x.max(1.0) / WIDTH);
        if std::mem::replace(&mut self.scale, scale) != scale {
            let transform = Matrix3::new_scaling(scale);
            ui.send(ui.root(), WidgetMessage::RenderTransform(transform));
        }
    }

    /// The text fields from top to bottom, but for those in a folded group.
    pub fn fields(&self, ui: &UserInterface) -> Vec<Handle<UiNode>> {
        let mut settings: Vec<_> = ui
            .traverse_iter(self.list)
            .filter(|(_, node)| node.cast::<TextBox>().is_some() && node.is_globally_visible())
            .map(|(field, node)| (field, node.screen_position().y))
            .collect();
        settings.sort_by(|(_, a), (_, b)| a.total_cmp(b));
        let settings = settings.into_iter().map(|(field, _)| field);
        [self.name.to_base()].into_iter().chain(settings).collect()
    }

    /// Scrolls just far enough to show a field. The engine's own way leaves one that is cut off.
    pub fn scroll_to(&self, field: Handle<UiNode>, ui: &UserInterface) {
        if field == self.name {
            return;
        }
        let list_top = ui[self.list].screen_position().y;
        let in_list = |widget: &Widget| (widget.screen_position().y - list_top) / self.scale;
        let (field, window) = (ui.node(field), &ui[self.scroller]);
        let furthest = in_list(field);
        let nearest = furthest + ROW_HEIGHT - window.actual_local_size().y;
        let scroll = in_list(window).max(nearest).min(furthest);
        ui.send(self.scroller, ScrollViewerMessage::VerticalScroll(scroll));
    }

    pub fn command(&self, message: &UiMessage) -> Option<&Command> {
        let mut buttons = self.buttons.iter();
        let clicked =
            buttons.find(|(button, _)| message.data_from(*button) == Some(&ButtonMessage::Click));
        clicked.map(|(_, command)| command)
    }

    pub fn is_closed_by(&self, message: &UiMessage) -> bool {
        message.data_from(self.close) == Some(&ButtonMessage::Click)
    }

    pub fn tell(&self, outcome: Outcome, ui: &UserInterface) {
        let (color, text) = match outcome {
            Ok(text) => (NOTE, text),
            Err(text) => (PROBLEM, text),
        };
        ui.send(
            self.status,
            WidgetMessage::Foreground(Brush::Solid(color).into()),
        );
        ui.send(self.status, TextMessage::Text(text));
    }
}
