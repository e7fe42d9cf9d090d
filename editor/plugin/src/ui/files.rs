//! The windows that ask for a preset or for clips, and the one that says why something was refused.

use crate::make::EXTENSIONS;
use fyrox::{
    core::{log::Log, pool::Handle},
    gui::{
        file_browser::{FileSelector, FileSelectorBuilder, FileSelectorMode, FileType, PathFilter},
        messagebox::{MessageBoxBuilder, MessageBoxButtons},
        widget::WidgetBuilder,
        window::{Window, WindowAlignment, WindowBuilder, WindowMessage, WindowTitle},
        UserInterface,
    },
};
use std::{fmt::Display, path::Path};

fn window(title: &str, widget: WidgetBuilder) -> WindowBuilder {
    WindowBuilder::new(widget)
        .with_title(WindowTitle::text(title))
        .with_remove_on_close(true)
        .can_minimize(false)
        .open(false)
}

fn open(window: Handle<Window>, ui: &UserInterface) {
    let message = WindowMessage::Open {
        alignment: WindowAlignment::Center,
        modal: true,
        focus_content: true,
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

pub fn ask_for_clips(is_folder: bool, ui: &mut UserInterface) -> Handle<FileSelector> {
    let models = EXTENSIONS
        .into_iter()
        .fold(PathFilter::new(), |filter, extension| {
            filter.with_file_type(FileType {
                description: "Model with clips".into(),
                extension: extension.into(),
            })
        });
    let (title, filter) = match is_folder {
        true => ("Add Clip Folder", PathFilter::folder()),
        false => ("Add Clip File", models),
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
    open(selector.transmute(), ui);
    selector
}

/// In a window, and in the log, where it stays.
pub fn complain(cause: impl Display, ui: &mut UserInterface) {
    Log::err(format!("Surefoot: {cause}"));
    let size = WidgetBuilder::new().with_width(460.0).with_height(170.0);
    let complaint = MessageBoxBuilder::new(window("Surefoot", size))
        .with_text(&cause.to_string())
        .with_buttons(MessageBoxButtons::Ok)
        .build(&mut ui.build_ctx());
    open(complaint.transmute(), ui);
}
