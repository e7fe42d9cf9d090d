//! A private X server, and its mouse, keyboard and pixels.

use crate::common::{
    project::{WINDOW_HEIGHT, WINDOW_WIDTH},
    remote::{until, Remote},
    user::{Hand, Point},
};

use std::{
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

/// With no window manager, each window is where it asks to be and has no frame.
pub struct Display {
    server: Child,
    /// The server's frame buffer, as an XWD file.
    frame: PathBuf,
}

/// Left, top, width and height in pixels.
pub type Area = [usize; 4];

pub fn xdotool(arguments: &[&str]) -> Option<String> {
    let output = Command::new("xdotool").args(arguments).output();
    let output = output.expect("xdotool is missing: use `./run e2e`, which installs it");
    let text = String::from_utf8_lossy(&output.stdout).trim().to_owned();
    output.status.success().then_some(text)
}

#[track_caller]
pub fn input(arguments: &[&str]) {
    assert!(xdotool(arguments).is_some(), "xdotool {arguments:?} failed");
}

/// The window whose title matches, if it is shown.
pub fn window(title: &str) -> Option<String> {
    let found = xdotool(&["search", "--onlyvisible", "--name", title])?;
    found.lines().next().map(Into::into)
}

/// Waits for the window, and gives it the keyboard.
pub fn focus(title: &str) {
    until(&format!("the window {title}"), || {
        let window = window(title)?;
        xdotool(&["windowfocus", &window])?;
        xdotool(&["getwindowfocus"]).filter(|focused| *focused == window)
    });
}

impl Display {
    /// Starts a server on a free display, and makes it this process's and its children's.
    pub fn start(folder: &Path) -> Self {
        let mut server = Command::new("Xvfb")
            .args([
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-noreset",
                "-screen",
                "0",
            ])
            .arg(format!("{WINDOW_WIDTH}x{WINDOW_HEIGHT}x24"))
            .arg("-fbdir")
            .arg(folder)
            .stdout(Stdio::piped())
            .spawn()
            .expect("Xvfb is missing: use `./run e2e`, which installs it");
        let mut number = String::new();
        let mut ready = BufReader::new(server.stdout.take().unwrap());
        let frame = folder.join("Xvfb_screen0");
        let display = Self { server, frame };
        ready.read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        std::env::set_var("DISPLAY", format!(":{}", number.trim()));
        std::env::set_var("WINIT_X11_SCALE_FACTOR", "1");
        std::env::remove_var("WAYLAND_DISPLAY");
        std::env::remove_var("WAYLAND_SOCKET");
        display
    }

    /// Red, green and blue, row by row.
    pub fn pixels(&self, [left, top, width, height]: Area) -> Vec<[u8; 3]> {
        let file = fs::read(&self.frame).unwrap();
        let row = WINDOW_WIDTH as usize * 4;
        let image = &file[file.len() - row * WINDOW_HEIGHT as usize..];
        let rows = image.chunks(row).skip(top).take(height);
        let pixels = rows.flat_map(|row| row.chunks(4).skip(left).take(width));
        pixels.map(|bgr| [bgr[2], bgr[1], bgr[0]]).collect()
    }

    pub fn count(&self, area: Area, is: impl Fn([u8; 3]) -> bool) -> usize {
        self.pixels(area)
            .into_iter()
            .filter(|pixel| is(*pixel))
            .count()
    }

    /// As a PPM file.
    pub fn save(&self, path: &Path) {
        let (width, height) = (WINDOW_WIDTH, WINDOW_HEIGHT);
        let mut file = format!("P6 {width} {height} 255\n").into_bytes();
        file.extend(
            self.pixels([0, 0, width as usize, height as usize])
                .concat(),
        );
        fs::write(path, file).unwrap();
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        // Unlike `Child::kill`, this lets the server remove its lock and its socket.
        let asked = Command::new("sh")
            .args(["-c", &format!("kill {}", self.server.id())])
            .status();
        if !asked.is_ok_and(|status| status.success()) {
            let _ = self.server.kill();
        }
        let _ = self.server.wait();
    }
}

/// The server's pointer.
pub struct Mouse;

pub fn move_pointer(x: f32, y: f32) {
    input(&["mousemove", &x.to_string(), &y.to_string()]);
}

impl Hand for Mouse {
    fn move_to(&self, _: &Remote, point: Point) {
        move_pointer(point.x, point.y);
    }

    fn set_button(&self, _: &Remote, is_down: bool) {
        input(&[if is_down { "mousedown" } else { "mouseup" }, "1"]);
    }

    fn settle(&self, editor: &Remote) {
        // Events arrive in order, so the pointer's arrival a pixel on shows that the rest have too.
        let at = editor.ask(|editor| editor.engine.user_interfaces.first().cursor_position());
        move_pointer(at.x + 1.0, at.y);
        editor.wait_for("the pointer to arrive", move |editor| {
            editor.engine.user_interfaces.first().cursor_position() != at
        });
    }
}
