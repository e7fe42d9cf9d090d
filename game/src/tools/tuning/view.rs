//! The panel's widgets.

use super::library::Outcome;
use crate::tools::preset::Preset;
use fyrox::{
    core::{color::Color, pool::Handle},
    graph::SceneGraph,
    gui::{
        border::BorderBuilder,
        brush::Brush,
        button::{Button, ButtonBuilder, ButtonMessage},
        formatted_text::WrapMode,
        grid::{Column, GridBuilder, Row},
        message::UiMessage,
        screen::ScreenBuilder,
        scroll_viewer::ScrollViewerBuilder,
        stack_panel::{StackPanel, StackPanelBuilder},
        text::{Text, TextBuilder, TextMessage},
        text_box::{TextBox, TextBoxBuilder, TextCommitMode},
        widget::{WidgetBuilder, WidgetMessage},
        BuildContext, HorizontalAlignment, Thickness, UiNode, UserInterface, VerticalAlignment,
    },
};

/// Pixels. Rows have fixed heights, so that no message moves what is under the cursor.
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
    status: Handle<Text>,
    buttons: Vec<(Handle<Button>, Command)>,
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

fn button(command: &Command, column: usize, ctx: &mut BuildContext) -> Handle<Button> {
    let label = match command {
        Command::Shipped(name, _) => name,
        Command::Revert => "Revert",
        Command::Load => "Load",
        Command::Save => "Save",
    };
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
        let mut add = |row: WidgetBuilder, column, command, ctx: &mut BuildContext| {
            let button = button(&command, column, ctx);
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
        let status = TextBuilder::new(padded().on_row(3).with_name("Status"))
            .with_wrap(WrapMode::Word)
            .build(ctx);
        let list = StackPanelBuilder::new(WidgetBuilder::new().with_name(MARK)).build(ctx);
        let scroller = ScrollViewerBuilder::new(WidgetBuilder::new().on_row(4));
        let scroller = scroller.with_content(list).build(ctx);

        let rows = WidgetBuilder::new()
            .with_margin(Thickness::uniform(6.0))
            .with_child(title)
            .with_children([presets, file])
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
            status,
            buttons,
        }
    }

    /// A handle alone does not tell: a pool that is cleared gives out the same handles again.
    pub fn is_in(&self, ui: &UserInterface) -> bool {
        ui.try_get(self.list).is_ok_and(|list| list.name() == MARK)
    }

    pub fn command(&self, message: &UiMessage) -> Option<&Command> {
        let mut buttons = self.buttons.iter();
        let clicked =
            buttons.find(|(button, _)| message.data_from(*button) == Some(&ButtonMessage::Click));
        clicked.map(|(_, command)| command)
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
