//! A character's settings as plain numbers, each in its range.

/// A [`SlopeMovement`](crate::SlopeMovement)'s settings, each in its range: see
/// [`ModeContext::settings`](crate::ModeContext::settings).
///
/// The script's own fields say what each means. Units are metres, seconds and kilograms.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Config {
    /// The script's `move_speed`.
    pub move_speed: f32,
    /// Its `speed.sprint`.
    pub sprint_speed: f32,
    /// Its `speed.crouch`.
    pub crouch_speed: f32,
    /// Its `speed.acceleration`.
    pub acceleration: f32,
    /// Its `jump_height`.
    pub jump_height: f32,

    pub(crate) braking: f32,
    pub(crate) knockback_braking: f32,
    /// Degrees.
    pub(crate) max_slope_angle: f32,
    pub(crate) max_step_height: f32,
    pub(crate) crouch_height: f32,
    pub(crate) ground_reach: f32,
    pub(crate) ground_groups: u32,
    pub(crate) thrown_by_lifts: bool,

    pub(crate) coyote_time: f32,
    pub(crate) jump_buffer_time: f32,
    pub(crate) jump_cooldown: f32,
    pub(crate) landing_lock: f32,
    pub(crate) release_factor: f32,
    pub(crate) air_jumps: u8,

    pub(crate) air_control: f32,
    pub(crate) air_braking: f32,
    pub(crate) fall_multiplier: f32,
    pub(crate) max_fall_speed: f32,
    pub(crate) fall_threshold: f32,
    /// The body's gravity scale, which multiplies the scene's gravity and a zone's.
    pub(crate) gravity_scale: f32,
    /// Radians per second.
    pub(crate) turn_over_rate: f32,

    pub(crate) shoves_characters: bool,
    pub(crate) push_force: f32,
    /// The mass that props feel.
    pub(crate) mass: f32,
}
