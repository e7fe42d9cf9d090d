//! The keys, and the player's state, speed and slope.

use crate::player;
use fyrox::{
    core::{algebra::Vector2, color::Color, pool::Handle},
    gui::{
        border::BorderBuilder,
        brush::Brush,
        grid::{Column, GridBuilder, Row},
        screen::ScreenBuilder,
        text::{Text, TextBuilder, TextMessage},
        widget::WidgetBuilder,
        BuildContext, HorizontalAlignment, Thickness, UiContainer, UiNode, UserInterface,
        VerticalAlignment,
    },
    scene::graph::Graph,
};
use surefoot::{GroundState, SlopeMovement};

/// Each line fits a window of 640 pixels.
const KEYS: &str =
    "WASD move   Space jump   Shift sprint   Alt walk   C crouch, slide, drop, dive\n\
                    Right button aim   Wheel zoom   Esc free the cursor\n\
                    F1 tune   F2 debug drawing   F6 save   F9 load";
/// Seconds for which a piece of news is shown, and the most that one frame counts for.
const NEWS_TIME: f32 = 2.0;
const LONGEST_FRAME: f32 = 0.1;

#[derive(Debug)]
pub struct Hud {
    ui: Handle<UserInterface>,
    status: Handle<Text>,
    news: &'static str,
    /// Seconds.
    news_age: f32,
}

fn text(content: &str, size: f32, ctx: &mut BuildContext) -> Handle<Text> {
    let margin = Thickness {
        left: 14.0,
        top: 8.0,
        right: 14.0,
        bottom: 8.0,
    };
    let widget = WidgetBuilder::new()
        .with_margin(margin)
        .with_foreground(Brush::Solid(Color::WHITE).into());
    TextBuilder::new(widget)
        .with_text(content)
        .with_font_size(size.into())
        .build(ctx)
}

fn panel(
    text: Handle<Text>,
    place: (HorizontalAlignment, VerticalAlignment),
    ctx: &mut BuildContext,
) -> Handle<UiNode> {
    // Text takes all the room that it is offered, unless it is in a cell that sizes itself.
    let cell = GridBuilder::new(WidgetBuilder::new().with_child(text))
        .add_row(Row::auto())
        .add_column(Column::auto())
        .build(ctx);
    let widget = WidgetBuilder::new()
        .with_child(cell)
        .with_min_size(Vector2::new(230.0, 0.0))
        .with_margin(Thickness::uniform(14.0))
        .with_horizontal_alignment(place.0)
        .with_vertical_alignment(place.1)
        .with_background(Brush::Solid(Color::from_rgba(16, 20, 28, 190)).into());
    let border = BorderBuilder::new(widget).with_stroke_thickness(Thickness::zero().into());
    border
        .with_corner_radius(6.0.into())
        .with_pad_by_corner_radius(false)
        .build(ctx)
        .to_base()
}

fn describe(movement: &SlopeMovement) -> String {
    let state = match movement.ground_state() {
        _ if !["ground", "air"].contains(&movement.mode()) => movement.mode(),
        GroundState::Walkable if movement.is_crouching() => "crouching",
        GroundState::Walkable => "on the ground",
        GroundState::Steep => "sliding",
        GroundState::InAir => "in the air",
    };
    let speed = movement.relative_velocity().norm();
    let slope = movement
        .ground()
        .map_or("-".into(), |ground| format!("{:.0}°", ground.slope_angle));
    let limit = *movement.max_slope_angle;
    format!("State: {state}\nSpeed: {speed:.1} m/s\nSlope: {slope}  (limit {limit:.0}°)")
}

impl Hud {
    pub fn new(interfaces: &mut UiContainer) -> Self {
        // The engine resizes it to the window.
        let mut ui = UserInterface::new(Vector2::repeat(100.0));
        let ctx = &mut ui.build_ctx();
        let (status, keys) = (text("", 19.0, ctx), text(KEYS, 16.0, ctx));
        let top = panel(
            status,
            (HorizontalAlignment::Left, VerticalAlignment::Top),
            ctx,
        );
        let bottom = panel(
            keys,
            (HorizontalAlignment::Left, VerticalAlignment::Bottom),
            ctx,
        );
        let layers = GridBuilder::new(WidgetBuilder::new().with_child(top).with_child(bottom))
            .add_row(Row::stretch())
            .add_column(Column::stretch())
            .build(ctx);
        ScreenBuilder::new(WidgetBuilder::new().with_child(layers)).build(ctx);
        Self {
            ui: interfaces.add(ui),
            status,
            news: "",
            news_age: NEWS_TIME,
        }
    }

    pub fn announce(&mut self, news: &'static str) {
        self.news = news;
        self.news_age = 0.0;
    }

    pub fn show(&mut self, interfaces: &UiContainer, graph: &Graph, dt: f32) {
        let movement = player(graph).and_then(|body| graph[body].try_get_script());
        let mut status = movement.map_or("No node has a SlopeMovement".into(), describe);
        if self.news_age < NEWS_TIME {
            status = format!("{status}\n{}", self.news);
        }
        // Saving and loading make long frames, in which nothing can be read.
        self.news_age += dt.min(LONGEST_FRAME);
        interfaces[self.ui].send(self.status, TextMessage::Text(status));
    }
}
