//! The dialog, the panels in the inspector, and the widgets that they share.

pub mod dialog;
pub mod echo;
pub mod files;
mod form;
pub mod level_panel;
mod lists;
pub mod panel;
mod part;
pub mod progress;
mod viewer;

use fyrox::{
    core::{color::Color, pool::Handle},
    gui::{
        border::BorderBuilder,
        brush::Brush,
        button::{Button, ButtonBuilder, ButtonMessage},
        check_box::{CheckBox, CheckBoxBuilder},
        formatted_text::WrapMode,
        grid::{Column, GridBuilder, Row},
        message::UiMessage,
        stack_panel::{StackPanel, StackPanelBuilder},
        style::{resource::StyleResourceExt, Style},
        text::{Text, TextBuilder},
        utils::make_simple_tooltip,
        widget::{WidgetBuilder, WidgetMessage},
        BuildContext, Thickness, UiNode, UserInterface, VerticalAlignment,
    },
};

/// Pixels.
const ROW_HEIGHT: f32 = 24.0;

fn spaced() -> WidgetBuilder {
    WidgetBuilder::new().with_margin(Thickness::uniform(2.0))
}

fn text(content: &str, ctx: &mut BuildContext) -> Handle<Text> {
    TextBuilder::new(spaced())
        .with_text(content)
        .with_wrap(WrapMode::Word)
        .build(ctx)
}

fn warning(content: &str, ctx: &mut BuildContext) -> Handle<Text> {
    let brush = ctx.style.property(Style::BRUSH_WARNING);
    TextBuilder::new(spaced().with_foreground(brush))
        .with_text(content)
        .with_wrap(WrapMode::Word)
        .build(ctx)
}

/// One line, centred on the widgets beside it.
fn label(content: &str, ctx: &mut BuildContext) -> Handle<Text> {
    TextBuilder::new(spaced().with_vertical_alignment(VerticalAlignment::Center))
        .with_text(content)
        .with_vertical_text_alignment(VerticalAlignment::Center)
        .build(ctx)
}

fn button(content: &str, tip: &str, ctx: &mut BuildContext) -> Handle<Button> {
    let widget = spaced()
        .with_height(ROW_HEIGHT)
        .with_tooltip(make_simple_tooltip(ctx, tip));
    ButtonBuilder::new(widget).with_text(content).build(ctx)
}

fn check_box(content: &str, tip: &str, checked: bool, ctx: &mut BuildContext) -> Handle<CheckBox> {
    // A click between two letters would miss a bare text.
    let backing = WidgetBuilder::new()
        .with_background(Brush::transparent().into())
        .with_child(label(content, ctx));
    let backing = BorderBuilder::new(backing)
        .with_stroke_thickness(Thickness::zero().into())
        .build(ctx);
    CheckBoxBuilder::new(spaced().with_tooltip(make_simple_tooltip(ctx, tip)))
        .with_content(backing)
        .checked(Some(checked))
        .build(ctx)
}

/// The cells in reading order, in rows as tall as they need to be.
fn table(cells: &[Handle<UiNode>], columns: &[Column], ctx: &mut BuildContext) -> Handle<UiNode> {
    for (index, cell) in cells.iter().enumerate() {
        ctx[*cell]
            .set_row(index / columns.len())
            .set_column(index % columns.len());
    }
    GridBuilder::new(WidgetBuilder::new().with_children(cells.iter().copied()))
        .add_columns(columns.to_vec())
        .add_rows(vec![Row::auto(); cells.len().div_ceil(columns.len())])
        .build(ctx)
        .to_base()
}

/// Side by side, with equal widths.
fn row(cells: &[Handle<UiNode>], ctx: &mut BuildContext) -> Handle<UiNode> {
    table(cells, &vec![Column::stretch(); cells.len()], ctx)
}

fn stack(rows: &[Handle<UiNode>], ctx: &mut BuildContext) -> Handle<UiNode> {
    let widget = WidgetBuilder::new().with_children(rows.iter().copied());
    StackPanelBuilder::new(widget).build(ctx).to_base()
}

/// A patch of colour and what it stands for.
fn key(color: Color, meaning: &str, ctx: &mut BuildContext) -> (Handle<UiNode>, Handle<Text>) {
    let patch = spaced()
        .with_width(10.0)
        .with_height(10.0)
        .with_vertical_alignment(VerticalAlignment::Center)
        .with_background(Brush::Solid(color.to_opaque()).into());
    let (patch, label) = (BorderBuilder::new(patch).build(ctx), text(meaning, ctx));
    let columns = [Column::strict(16.0), Column::stretch()];
    let cells = [patch.to_base(), label.to_base()];
    (table(&cells, &columns, ctx), label)
}

/// Puts the rows in a box at the top of the inspector, which is hidden at first.
fn inspector_box(
    rows: &[Handle<UiNode>],
    head: Handle<StackPanel>,
    ui: &mut UserInterface,
) -> Handle<UiNode> {
    let ctx = &mut ui.build_ctx();
    let content = stack(rows, ctx);
    ctx[content].set_margin(Thickness::uniform(3.0));
    let frame = spaced()
        .with_visibility(false)
        .with_background(ctx.style.property(Style::BRUSH_DARK))
        .with_child(content);
    let root = BorderBuilder::new(frame).build(ctx).to_base();
    ui.send(root, WidgetMessage::LinkWith(head.to_base()));
    root
}

fn is_click(message: &UiMessage, button: Handle<Button>) -> bool {
    matches!(message.data_from(button), Some(ButtonMessage::Click))
}
