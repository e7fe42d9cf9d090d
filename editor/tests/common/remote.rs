//! Runs the editor on a thread of its own, and looks into it between frames.

use super::game_scene;
use fyrox::{
    core::log::{Log, LogMessage, MessageKind},
    engine::ApplicationLoopController,
};
use fyroxed_base::{plugin::EditorPlugin, Editor, Message};
use std::{
    sync::mpsc::{channel, Receiver, Sender, TryRecvError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

/// How long any one thing may take on a slow, busy machine. Only a failure waits this long.
pub const PATIENCE: Duration = Duration::from_secs(240);
/// Between two looks at a condition.
const POLL: Duration = Duration::from_millis(20);

type Job = Box<dyn FnOnce(&mut Editor) + Send>;

struct Observer(Receiver<Job>);

impl EditorPlugin for Observer {
    fn on_post_update(&mut self, editor: &mut Editor, control: ApplicationLoopController) {
        // Keeps the frames coming for as long as the window has the focus.
        editor.update_loop_state = Default::default();
        match self.0.try_recv() {
            Ok(job) => job(editor),
            Err(TryRecvError::Disconnected) => control.exit(),
            Err(TryRecvError::Empty) => {}
        }
    }
}

/// Polls until `condition` has a value.
#[track_caller]
pub fn until<T>(what: &str, mut condition: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = condition() {
            return value;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(POLL);
    }
}

/// As [`until`], for a condition that gives no value.
pub fn until_true(what: &str, mut condition: impl FnMut() -> bool) {
    until(what, || condition().then_some(true));
}

pub struct Remote {
    jobs: Option<Sender<Job>>,
    thread: JoinHandle<()>,
    log: Receiver<LogMessage>,
    logged: Vec<LogMessage>,
}

impl Remote {
    pub fn start(run: impl FnOnce(Editor) + Send + 'static) -> Self {
        let ((jobs, queue), (listener, log)) = (channel(), channel());
        Log::add_listener(listener);
        let thread = thread::spawn(|| {
            let mut editor = super::app::editor();
            editor.add_editor_plugin(Observer(queue));
            // At the top of `data/` the built-in assets come first, and each has its icon rendered.
            let models = Message::SetAssetBrowserCurrentDir("data/models".into());
            editor.message_sender.send(models);
            run(editor)
        });
        Self {
            jobs: Some(jobs),
            thread,
            log,
            logged: Vec::new(),
        }
    }

    /// Runs `job` at the end of a frame, and never two jobs in one frame.
    #[track_caller]
    pub fn ask<T: Send + 'static>(&self, job: impl FnOnce(&mut Editor) -> T + Send + 'static) -> T {
        let (sender, answer) = channel();
        let job: Job = Box::new(move |editor| drop(sender.send(job(editor))));
        let _ = self.jobs.as_ref().unwrap().send(job);
        answer.recv_timeout(PATIENCE).expect("the editor stopped")
    }

    #[track_caller]
    pub fn wait_for(&self, what: &str, is: impl Fn(&mut Editor) -> bool + Clone + Send + 'static) {
        until_true(what, || self.ask(is.clone()));
    }

    pub fn wait_for_scene(&self) {
        self.wait_for("the scene to open", |editor| {
            game_scene(editor).is_some() && editor.scene_loading_window.is_none()
        });
    }

    /// Whether a line of the log so far holds `text`. The running game's output is in it too.
    pub fn has_logged(&mut self, text: &str) -> bool {
        self.logged.extend(self.log.try_iter());
        self.logged.iter().any(|line| line.content.contains(text))
    }

    /// The warnings and errors so far that hold `text`.
    pub fn complaints(&mut self, text: &str) -> Vec<String> {
        self.logged.extend(self.log.try_iter());
        let bad = self
            .logged
            .iter()
            .filter(|line| line.kind != MessageKind::Information);
        let lines = bad.map(|line| line.content.clone());
        lines.filter(|line| line.contains(text)).collect()
    }
}

impl Drop for Remote {
    /// Closes the editor, which closes the game that it runs.
    fn drop(&mut self) {
        self.jobs = None;
        let start = Instant::now();
        while !self.thread.is_finished() && start.elapsed() < PATIENCE {
            thread::sleep(POLL);
        }
    }
}
