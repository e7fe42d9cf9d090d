//! The player and the enemies shove each other. The scripts hold all the state, so a saved game does too.

use fyrox::{
    core::{algebra::Vector3, pool::Handle},
    scene::{graph::Graph, node::Node},
};
use surefoot::{
    Action, BodyPart, CharacterAnimator, Knockdown, PathFollower, SlopeMovement, Traversal,
};

/// The clip of an attack, which lasts a second.
pub const SHOVE_CLIP: &str = "Shove";
/// The signal on that clip at which the attack lands.
pub const SHOVE_SIGNAL: &str = "hit";

/// The rates of the clip. An enemy's is slow enough to be seen coming.
const PLAYER_RATE: f32 = 2.2;
const ENEMY_RATE: f32 = 0.9;
/// Metres between two bodies at which a shove or a slide hits.
const PLAYER_REACH: f32 = 2.0;
const ENEMY_REACH: f32 = 1.4;
const TACKLE_REACH: f32 = 1.2;
/// Metres per second that a hit gives, away and up.
const BLOW: f32 = 5.0;
const LIFT: f32 = 2.0;
/// The cosine of the widest angle from the attacker's front at which a hit lands: a little past its side.
const ARC: f32 = -0.3;
/// The strength of the player's flinch, of at most 3.
const FLINCH: f32 = 2.0;

/// Starts a shove, if the character is free to.
fn shove(body: &mut Node, rate: f32) {
    let movement = body.try_get_script::<SlopeMovement>();
    let has_free_hands = movement.is_some_and(|it| ["ground", "air"].contains(&it.mode()));
    let animator = body.try_get_script_mut::<CharacterAnimator>();
    if let Some(animator) = animator.filter(|it| has_free_hands && it.action().is_none()) {
        animator.play(Action::new(SHOVE_CLIP).on(BodyPart::Upper).at_rate(rate));
    }
}

/// Starts the player's attack.
pub fn attack(player: &mut Node) {
    shove(player, PLAYER_RATE);
}

fn is_shove_landing(body: &Node) -> bool {
    let animator = body.try_get_script::<CharacterAnimator>();
    animator.is_some_and(|it| {
        it.signals()
            .iter()
            .any(|signal| signal.name == SHOVE_SIGNAL)
    })
}

/// The velocity that a hit gives to `target`, if that is within `reach` and not behind the attacker.
fn blow(attacker: &Node, target: &Node, reach: f32) -> Option<Vector3<f32>> {
    let offset = target.global_position() - attacker.global_position();
    let away = Vector3::new(offset.x, 0.0, offset.z).try_normalize(f32::EPSILON)?;
    let front = attacker.try_get_script::<SlopeMovement>()?.front()?;
    (offset.norm() < reach && away.dot(&front) > ARC).then(|| away * BLOW + Vector3::y() * LIFT)
}

/// Sends an enemy after the player, or with `None` back to its post.
pub fn chase(enemy: &mut Node, player: Option<Handle<Node>>, post: Vector3<f32>) {
    if let Some(follower) = enemy.try_get_script_mut::<PathFollower>() {
        match player {
            Some(player) if *follower.target != player => follower.follow(player),
            None if follower.target.is_some() => follower.go_to(post),
            _ => {}
        }
    }
}

/// The player's shove or slide knocks an enemy down.
pub fn hit_enemy(graph: &mut Graph, player: Handle<Node>, enemy: Handle<Node>) {
    let movement = graph[player].try_get_script::<SlopeMovement>();
    let is_sliding = movement.is_some_and(|it| it.mode() == Traversal::SLIDE_MODE);
    let is_shoving = is_shove_landing(&graph[player]);
    let reach = if is_shoving {
        PLAYER_REACH
    } else {
        TACKLE_REACH
    };
    let blow = blow(&graph[player], &graph[enemy], reach);
    if let (Some(blow), Some(knockdown)) = (blow, graph[enemy].try_get_script_mut::<Knockdown>()) {
        // A slide lasts many ticks, and must hit only once.
        if is_shoving || (is_sliding && !knockdown.is_down()) {
            knockdown.fall(blow);
        }
    }
}

/// An enemy that is on its feet and near the player shoves the player back.
pub fn hit_player(graph: &mut Graph, player: Handle<Node>, enemy: Handle<Node>) {
    let is_down = graph[enemy]
        .try_get_script()
        .is_some_and(Knockdown::is_down);
    let Some(blow) = blow(&graph[enemy], &graph[player], ENEMY_REACH).filter(|_| !is_down) else {
        return;
    };
    if !is_shove_landing(&graph[enemy]) {
        return shove(&mut graph[enemy], ENEMY_RATE);
    }
    if let Some(movement) = graph[player].try_get_script_mut::<SlopeMovement>() {
        movement.knock_back(blow);
    }
    if let Some(animator) = graph[player].try_get_script_mut::<CharacterAnimator>() {
        animator.flinch(blow.normalize() * FLINCH);
    }
}
