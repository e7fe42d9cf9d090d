//! The windows that ask for a preset, a model or clips, and the one that says what went wrong.

use super::text;
use crate::import::EXTENSIONS;
use fyrox::{
    core::{algebra::Vector2, log::Log, pool::Handle},
    graph::SceneGraph,
    gui::{
        file_browser::{FileSelector, FileSelectorBuilder, FileSelectorMode, FileType, PathFilter},
        message::UiMessage,
        messagebox::{MessageBoxBuilder, MessageBoxButtons},
        widget::{WidgetBuilder, WidgetMessage},
        window::{Window, WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
        UserInterface,
    },
};
use std::{fmt::Display, path::Path};

/// The name of each window that `tell` or `complain` opens.
const MESSAGE: &str = "SurefootMessage";
/// Pixels.
const MESSAGE_WIDTH: f32 = 560.0;
const MESSAGE_TEXT_WIDTH: f32 = MESSAGE_WIDTH - 24.0;
const MESSAGE_FRAME_HEIGHT: f32 = 90.0;
const MOST_MESSAGE_HEIGHT: f32 = 640.0;

pub(super) fn window(title: &str, widget: WidgetBuilder) -> WindowBuilder {
    WindowBuilder::new(widget)
        .with_title(WindowTitle::text(title))
        .with_remove_on_close(true)
        .can_minimize(false)
        .open(false)
}

pub(super) fn open(window: Handle<Window>, modal: bool, ui: &UserInterface) {
    let message = WindowMessage::Open {
        alignment: WindowAlignment::Center,
        modal,
        focus_content: modal,
    };
    ui.send(window, message);
}

pub fn ask_for_preset(mode: FileSelectorMode, ui: &mut UserInterface) -> Handle<FileSelector> {
    let title = match mode {
        FileSelectorMode::Open => "Apply Preset",
        FileSelectorMode::Save { .. } => "Export Preset",
    };
    let presets = FileType {
        description: "Surefoot preset".into(),
        extension: "ron".into(),
    };
    ask(
        title,
        mode,
        PathFilter::new().with_file_type(presets),
        surefoot::preset::FOLDER,
        ui,
    )
}

fn model_filter() -> PathFilter {
    let types = EXTENSIONS.into_iter().map(|extension| FileType {
        description: "Model".into(),
        extension: extension.into(),
    });
    types.fold(PathFilter::new(), PathFilter::with_file_type)
}

pub fn ask_for_model(ui: &mut UserInterface) -> Handle<FileSelector> {
    let title = "Make Character: Choose a Model";
    ask(title, FileSelectorMode::Open, model_filter(), "data", ui)
}

pub fn ask_for_clips(is_folder: bool, ui: &mut UserInterface) -> Handle<FileSelector> {
    let (title, filter) = match is_folder {
        true => ("Add Clip Folder", PathFilter::folder()),
        false => ("Add Clip File", model_filter()),
    };
    ask(title, FileSelectorMode::Open, filter, "data", ui)
}

fn ask(
    title: &str,
    mode: FileSelectorMode,
    filter: PathFilter,
    folder: &str,
    ui: &mut UserInterface,
) -> Handle<FileSelector> {
    let mut folders = [folder, "data"].into_iter();
    let start = folders.find(|folder| Path::new(folder).is_dir());
    let size = WidgetBuilder::new().with_width(420.0).with_height(440.0);
    let selector = FileSelectorBuilder::new(window(title, size))
        .with_mode(mode)
        .with_filter(filter)
        .with_root("./".into())
        .with_path(Path::new("./").join(start.unwrap_or_default()))
        .build(&mut ui.build_ctx());
    open(selector.transmute(), true, ui);
    selector
}

/// In a window, and in the log, where it stays.
pub fn complain(cause: impl Display, ui: &mut UserInterface) {
    Log::err(format!("Surefoot: {cause}"));
    open(message_window(&cause.to_string(), ui), true, ui);
}

/// In a window that may stay open while the user works.
pub fn tell(words: &str, ui: &mut UserInterface) -> Handle<Window> {
    let window = message_window(words, ui);
    open(window, false, ui);
    window
}

/// Unless the user has closed it.
pub fn close(window: Handle<Window>, ui: &UserInterface) {
    if ui.is_valid_handle(window) {
        ui.send(window, WindowMessage::Close);
    }
}

/// As tall as the words need.
fn message_window(words: &str, ui: &mut UserInterface) -> Handle<Window> {
    let sample = text(words, &mut ui.build_ctx());
    ui.measure_node(sample, Vector2::new(MESSAGE_TEXT_WIDTH, f32::INFINITY));
    let height = ui[sample].desired_size().y + MESSAGE_FRAME_HEIGHT;
    ui.send(sample, WidgetMessage::Remove);
    let size = WidgetBuilder::new()
        .with_name(MESSAGE)
        .with_width(MESSAGE_WIDTH)
        .with_height(height.min(MOST_MESSAGE_HEIGHT));
    let message = MessageBoxBuilder::new(window("Surefoot", size))
        .with_text(words)
        .with_buttons(MessageBoxButtons::Ok)
        .build(&mut ui.build_ctx());
    message.transmute()
}

/// Whether a window that `tell` or `complain` has opened is closing.
pub fn is_message_closed(message: &UiMessage, ui: &UserInterface) -> bool {
    let window = || ui.try_get_node(message.destination());
    matches!(message.data(), Some(WindowMessage::Close))
        && window().is_ok_and(|window| window.name() == MESSAGE)
}
