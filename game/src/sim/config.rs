//! A character's settings as plain numbers, each in its range.

/// `SlopeMovement`'s settings say what each means. Units are metres, seconds and kilograms.
#[derive(Clone, Copy, Debug, Default)]
pub struct Config {
    pub move_speed: f32,
    pub sprint_speed: f32,
    pub crouch_speed: f32,
    pub acceleration: f32,
    pub braking: f32,
    pub knockback_braking: f32,
    /// Degrees.
    pub max_slope_angle: f32,
    pub max_step_height: f32,
    pub crouch_height: f32,
    pub ground_reach: f32,
    pub ground_groups: u32,
    pub thrown_by_lifts: bool,

    pub jump_height: f32,
    pub coyote_time: f32,
    pub jump_buffer_time: f32,
    pub jump_cooldown: f32,
    pub landing_lock: f32,
    pub release_factor: f32,
    pub air_jumps: u8,

    pub air_control: f32,
    pub air_braking: f32,
    pub fall_multiplier: f32,
    pub max_fall_speed: f32,
    pub fall_threshold: f32,
    /// The body's own, by which the scene's gravity and a zone's are multiplied.
    pub gravity_scale: f32,
    /// Radians per second.
    pub turn_over_rate: f32,

    pub push_force: f32,
    /// The mass that props feel.
    pub mass: f32,
}
