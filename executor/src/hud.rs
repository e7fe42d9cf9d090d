//! The clock, the player's state, news and the keys.

use crate::{player, race::clock, Race};
use fyrox::{
    core::{algebra::Vector2, color::Color, pool::Handle},
    engine::GraphicsContext,
    gui::{
        border::BorderBuilder,
        brush::Brush,
        grid::{Column, GridBuilder, Row},
        screen::ScreenBuilder,
        text::{Text, TextBuilder, TextMessage},
        widget::{WidgetBuilder, WidgetMessage},
        BuildContext, HorizontalAlignment, Thickness, UiContainer, UiNode, UserInterface,
        VerticalAlignment,
    },
    scene::graph::Graph,
};
use surefoot::{GroundState, SlopeMovement};

const KEYS: &str = "WASD move   Space jump   Shift sprint   C crouch   E attack   Alt walk\n\
                    Mouse look   Right button aim   Wheel zoom   Esc free the cursor\n\
                    F1 tune   F2 debug drawing   F6 save   F9 load";
/// Logical pixels: the smallest window that has room for the keys.
const ROOMY: Vector2<f32> = Vector2::new(620.0, 480.0);
/// Logical pixels. The status keeps its width as the numbers change, and the news goes under it.
const STATUS_WIDTH: f32 = 170.0;
const NEWS_TOP: f32 = 146.0;
/// Seconds for which a piece of news is shown, and the most that one frame counts for.
const NEWS_TIME: f32 = 3.0;
const LONGEST_FRAME: f32 = 0.1;
const GOLD: Color = Color::opaque(255, 208, 60);

/// What the widgets were built for.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Layout {
    /// Pixels in a logical pixel.
    scale: f32,
    is_roomy: bool,
}

#[derive(Debug, Default)]
pub struct Hud {
    ui: Handle<UserInterface>,
    layout: Option<Layout>,
    clock: Handle<Text>,
    status: Handle<Text>,
    news: Handle<Text>,
    news_panel: Handle<UiNode>,
    headline: String,
    /// Seconds for which the news is still shown.
    news_left: f32,
}

impl Layout {
    fn text(self, content: &str, size: f32, color: Color, ctx: &mut BuildContext) -> Handle<Text> {
        TextBuilder::new(WidgetBuilder::new().with_foreground(Brush::Solid(color).into()))
            .with_text(content)
            .with_font_size((size * self.scale).into())
            .build(ctx)
    }

    /// Texts one over another, on a dark ground that `widget` places.
    fn panel(
        self,
        texts: &[Handle<Text>],
        widget: WidgetBuilder,
        ctx: &mut BuildContext,
    ) -> Handle<UiNode> {
        // Text takes all the room that it is offered, unless it is in a cell that sizes itself.
        let mut cells = WidgetBuilder::new().with_margin(Thickness::uniform(9.0 * self.scale));
        for (row, text) in texts.iter().enumerate() {
            ctx[*text].set_row(row);
            cells = cells.with_child(*text);
        }
        let cells = GridBuilder::new(cells)
            .add_rows(vec![Row::auto(); texts.len()])
            .add_column(Column::auto())
            .build(ctx);
        let ground = Brush::Solid(Color::from_rgba(16, 20, 28, 190));
        BorderBuilder::new(widget.with_child(cells).with_background(ground.into()))
            .with_stroke_thickness(Thickness::zero().into())
            .with_corner_radius((6.0 * self.scale).into())
            .with_pad_by_corner_radius(false)
            .build(ctx)
            .to_base()
    }
}

fn placed(across: HorizontalAlignment, down: VerticalAlignment) -> WidgetBuilder {
    WidgetBuilder::new()
        .with_horizontal_alignment(across)
        .with_vertical_alignment(down)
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

/// The lines that go under the clock.
fn progress(race: &Race) -> String {
    let best = race.best.map(|best| format!("Best: {}\n", clock(best)));
    let (reached, last) = (race.checkpoint, race.last_checkpoint);
    format!(
        "{}Checkpoint {reached} of {last}\n",
        best.unwrap_or_default()
    )
}

impl Hud {
    pub fn new(interfaces: &mut UiContainer) -> Self {
        // The engine resizes it to the window.
        let ui = interfaces.add(UserInterface::new(Vector2::repeat(100.0)));
        Self {
            ui,
            ..Self::default()
        }
    }

    /// Builds the widgets, and again whenever the window needs another layout.
    pub fn fit(&mut self, interfaces: &mut UiContainer, graphics: &GraphicsContext) {
        let GraphicsContext::Initialized(graphics) = graphics else {
            return;
        };
        let scale = graphics.window.scale_factor() as f32;
        let size = graphics.window.inner_size().to_logical::<f32>(scale.into());
        let layout = Layout {
            scale,
            is_roomy: size.width >= ROOMY.x && size.height >= ROOMY.y,
        };
        if self.layout.replace(layout) != Some(layout) {
            let ui = &mut interfaces[self.ui];
            *ui = UserInterface::new(ui.screen_size());
            self.build(layout, &mut ui.build_ctx());
        }
    }

    fn build(&mut self, layout: Layout, ctx: &mut BuildContext) {
        use {
            HorizontalAlignment::Left,
            VerticalAlignment::{Bottom, Top},
        };
        self.clock = layout.text("", 30.0, GOLD, ctx);
        self.status = layout.text("", 15.0, Color::WHITE, ctx);
        self.news = layout.text("", 26.0, GOLD, ctx);
        let corner = placed(Left, Top).with_min_size(Vector2::x() * STATUS_WIDTH * layout.scale);
        let status = layout.panel(&[self.clock, self.status], corner, ctx);
        // In the middle it would hide the next sign.
        let below = placed(Left, Top).with_margin(Thickness::top(NEWS_TOP * layout.scale));
        self.news_panel = layout.panel(&[self.news], below, ctx);
        let mut layers = WidgetBuilder::new()
            .with_margin(Thickness::uniform(10.0 * layout.scale))
            .with_child(status)
            .with_child(self.news_panel);
        // In a browser the page lists the keys.
        if layout.is_roomy && !cfg!(target_arch = "wasm32") {
            let keys = layout.text(KEYS, 15.0, Color::WHITE, ctx);
            layers = layers.with_child(layout.panel(&[keys], placed(Left, Bottom), ctx));
        }
        let layers = GridBuilder::new(layers)
            .add_row(Row::stretch())
            .add_column(Column::stretch())
            .build(ctx);
        let screen = WidgetBuilder::new().with_hit_test_visibility(false);
        ScreenBuilder::new(screen.with_child(layers)).build(ctx);
    }

    pub fn announce(&mut self, news: &str) {
        self.headline = news.into();
        self.news_left = NEWS_TIME;
    }

    pub fn show(&mut self, interfaces: &UiContainer, graph: &Graph, race: &Race, dt: f32) {
        let movement = player(graph).and_then(|body| graph[body].try_get_script());
        let mut status = movement.map_or("No node has a SlopeMovement".into(), describe);
        let has_course = race.last_checkpoint > 0;
        if has_course {
            status.insert_str(0, &progress(race));
        }
        let ui = &interfaces[self.ui];
        ui.send(self.clock, WidgetMessage::Visibility(has_course));
        ui.send(self.clock, TextMessage::Text(clock(race.time)));
        ui.send(self.status, TextMessage::Text(status));
        ui.send(self.news, TextMessage::Text(self.headline.clone()));
        ui.send(
            self.news_panel,
            WidgetMessage::Visibility(self.news_left > 0.0),
        );
        // Saving and loading make long frames, in which nothing can be read.
        self.news_left -= dt.min(LONGEST_FRAME);
    }
}
