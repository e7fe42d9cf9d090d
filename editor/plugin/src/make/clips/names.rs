//! The words in the names of clips, and what they say.

/// Words that say nothing of what a clip shows.
const NEUTRAL: &str = "loop looping cycle fwd forward forwards f n a in place inplace ip anim \
    animation armature mixamo com layer base lower legs default normal standard standing built take action";
/// Words that say that a clip may go sideways or backwards. Which way it really goes is measured.
const WAYS: &str = "back backward backwards backpedal bwd left right lt rt strafe sidestep \
    sideways diagonal";
/// The same, but too short to be sure of: "Walk_B" may be the second walk.
const INITIALS: &str = "l r b fl fr bl br s e w ne nw se sw";
/// Words that say that it shows something else than a plain gait, stance or jump.
const OTHER: &str = "turn to stop attack hit death die swim sit sitting lie climb pose shoot \
    reload punch kick roll wall hang over slide crawl vault mantle ladder dodge";
const GAITS: &str = "walk run jog sprint gallop canter trot sneak crouch";
const FOLDERS: &str = "anim anims animation animations clips motion motions locomotion mocap";
/// The words for the two halves of a clip that is made to be played on two layers.
const HALVES: [(&str, &str); 3] = [("lower", "upper"), ("base", "top"), ("legs", "torso")];

pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// "Armature|CrouchWalking_02" has the words armature, crouch and walk.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for letter in name.chars() {
        if !letter.is_alphabetic() || after_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        if letter.is_alphabetic() {
            spaced.extend(letter.to_lowercase());
        }
        after_lower = letter.is_lowercase();
    }
    let stem = |word| match word {
        "running" => "run",
        "jogging" => "jog",
        "trotting" => "trot",
        "sliding" => "slide",
        "strafing" => "strafe",
        "crouched" => "crouch",
        "swimming" => "swim",
        "climbing" | "hanging" | "crawling" | "treading" | "vaulting" | "galloping" => {
            word.trim_end_matches("ing")
        }
        "walking" | "sprinting" | "crouching" | "sneaking" | "jumping" | "falling" | "landing" => {
            word.trim_end_matches("ing")
        }
        _ => word,
    };
    let mut words: Vec<String> = spaced
        .split_whitespace()
        .map(stem)
        .map(Into::into)
        .collect();
    // "Falling To Landing" and "Jump_toIdle" are landings, where "Idle To Run" is no run.
    for landing in [["fall", "to", "land"], ["jump", "to", "idle"]] {
        if let Some(at) = words.windows(3).position(|three| three == landing) {
            words.splice(at + 1..at + 3, ["land".to_owned()]);
        }
    }
    words
}

/// The words that say what a clip shows.
pub fn telling_words(name: &str) -> Vec<String> {
    let mut words = words(name);
    words.retain(|word| !is_listed(NEUTRAL, word));
    words
}

fn has_any(name: &str, list: &str) -> bool {
    words(name).iter().any(|word| is_listed(list, word))
}

pub fn says_way(name: &str) -> bool {
    has_any(name, WAYS)
}

pub fn may_say_way(name: &str) -> bool {
    says_way(name) || has_any(name, INITIALS)
}

pub fn says_other(name: &str) -> bool {
    has_any(name, OTHER)
}

/// Whether a file is called "Running" or the like.
pub fn says_clip(name: &str) -> bool {
    has_any(name, GAITS) || has_any(name, "idle jump fall land strafe")
}

pub fn says_clip_folder(name: &str) -> bool {
    has_any(name, FOLDERS)
}

/// Whether two names differ only as "run-lower" and "run-upper" do.
pub fn are_halves(lower: &str, upper: &str) -> bool {
    HALVES.iter().any(|(low, high)| {
        let lower = lower.to_lowercase();
        lower.contains(low) && lower.replace(low, high) == upper.to_lowercase()
    })
}

/// The name without the words that say which way it goes.
pub fn without_way(name: &str) -> String {
    let mut words = words(name);
    words.retain(|word| !is_listed(WAYS, word) && !is_listed(INITIALS, word));
    words.join(" ")
}

/// Whether a word is in the name of every clip, as a character's own may be.
fn is_shared(word: &String, clips: &[String]) -> bool {
    clips.len() > 2 && clips.iter().all(|clip| words(clip).contains(word))
}

/// Whether a name says no more than a way, once the words that all of `clips` share are left out:
/// "Take 001", or "soldier_left" among "soldier_idle" and the like.
pub fn is_vague(name: &str, clips: &[String]) -> bool {
    let words = telling_words(&without_way(name));
    words
        .iter()
        .all(|word| word == "move" || is_shared(word, clips))
}

/// The first of the plainest clips whose names have all the words of one of the phrases. With
/// `is_exact`, a name may say no more than that.
pub fn best_named(clips: &[String], phrases: &str, is_exact: bool) -> Option<String> {
    let extra_words = |clip: &String| {
        let mut words = telling_words(clip);
        words.retain(|word| !is_shared(word, clips));
        let says = |phrase: &&str| {
            phrase
                .split(' ')
                .all(|part| words.iter().any(|w| w == part))
        };
        let said = phrases.split(',').filter(says);
        let extra = said
            .map(|phrase| words.len() - phrase.split(' ').count())
            .min()?;
        (extra == 0 || !is_exact && !says_other(clip)).then_some(extra)
    };
    let named = clips
        .iter()
        .filter_map(|clip| Some((extra_words(clip)?, clip)));
    Some(named.min_by_key(|(extra, _)| *extra)?.1.clone())
}
