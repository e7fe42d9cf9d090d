//! The window that shows a bake's progress. The editor can be used while it is open.

use super::{button, files, is_click, spaced, stack, text};
use fyrox::{
    core::pool::Handle,
    graph::SceneGraph,
    gui::{
        button::Button,
        message::UiMessage,
        progress_bar::{ProgressBar, ProgressBarBuilder, ProgressBarMessage},
        widget::WidgetBuilder,
        window::{Window, WindowMessage},
        Thickness, UserInterface,
    },
};

/// Pixels.
const WIDTH: f32 = 400.0;
const HEIGHT: f32 = 125.0;
const TEXT_HEIGHT: f32 = 32.0;
const BAR_HEIGHT: f32 = 14.0;
const MARGIN: f32 = 6.0;

pub struct ProgressWindow {
    window: Handle<Window>,
    bar: Handle<ProgressBar>,
    cancel: Handle<Button>,
}

impl ProgressWindow {
    pub fn open(words: &str, ui: &mut UserInterface) -> Self {
        let ctx = &mut ui.build_ctx();
        let words = text(words, ctx);
        ctx[words].set_height(TEXT_HEIGHT);
        let bar = ProgressBarBuilder::new(spaced().with_height(BAR_HEIGHT)).build(ctx);
        let cancel = button("Cancel", "Leaves the scene as it is.", ctx);
        let content = stack(&[words.to_base(), bar.to_base(), cancel.to_base()], ctx);
        ctx[content].set_margin(Thickness::uniform(MARGIN));
        let size = WidgetBuilder::new().with_width(WIDTH).with_height(HEIGHT);
        let window = files::window("Surefoot", size)
            .with_content(content)
            .can_maximize(false)
            .can_resize(false)
            .build(ctx);
        files::open(window, false, ui);
        Self {
            window,
            bar,
            cancel,
        }
    }

    /// `fraction` is from 0 to 1.
    pub fn show(&self, fraction: f32, ui: &UserInterface) {
        if ui.is_valid_handle(self.bar) {
            ui.send(self.bar, ProgressBarMessage::Progress(fraction));
        }
    }

    /// Closing the window cancels too.
    pub fn is_cancel(&self, message: &UiMessage) -> bool {
        is_click(message, self.cancel)
            || matches!(message.data_for(self.window), Some(WindowMessage::Close))
    }

    pub fn close(&self, ui: &UserInterface) {
        files::close(self.window, ui);
    }
}
