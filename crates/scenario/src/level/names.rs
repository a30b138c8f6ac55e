//! What the name of a layer, value or column says.

/// What a name says of walls, from the least sure sign to the surest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    /// It says that this is no wall, as `NoCollision` does.
    Denied,
    Nothing,
    /// A wall that is probably only a picture, as in `bg_wall`.
    Scenery,
    Wall,
    Collision,
}

const DENIALS: [&str; 7] = ["no", "non", "not", "un", "without", "ignore", "fake"];
const SCENERY: [&str; 14] = [
    "bg",
    "back",
    "background",
    "backdrop",
    "behind",
    "deco",
    "decor",
    "decoration",
    "decorative",
    "detail",
    "shadow",
    "top",
    "overlay",
    "art",
];
/// Words that begin with `wall`, and are not about one.
const LOOKALIKES: [&str; 5] = ["wallpaper", "wallet", "wallow", "wallab", "wallflower"];

/// The words of a name in lower case, parted at signs, digits and capitals: `posX_m` has three.
pub(super) fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let follows_small = index > 0 && letters[index - 1].is_lowercase();
        let leads_small = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase() && (follows_small || leads_small) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    let parts = spaced.split(|letter: char| !letter.is_alphabetic());
    parts.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether a name is that of a background or of decoration.
pub(super) fn is_scenery(name: &str) -> bool {
    words(name).iter().any(|word| SCENERY.contains(&word.strip_suffix('s').unwrap_or(word)))
}

pub(super) fn sign(name: &str) -> Sign {
    let words = words(name);
    let has_scenery = is_scenery(name);
    let mut best = Sign::Nothing;
    for (index, word) in words.iter().enumerate() {
        let Some((sign, before, after)) = within(word) else { continue };
        let word_before = index.checked_sub(1).map_or("", |index| &words[index]);
        let word_after = words.get(index + 1).map_or("", |word| word);
        if DENIALS.contains(&before)
            || DENIALS.contains(&word_before)
            || ["off", "free", "none"].contains(&word_after)
            || after.ends_with("less")
        {
            return Sign::Denied;
        }
        let is_picture =
            sign == Sign::Wall && (has_scenery || is_scenery(before) || is_scenery(after));
        let is_paper = sign == Sign::Wall && word_after == "paper";
        best = best.max(if is_paper {
            Sign::Nothing
        } else if is_picture {
            Sign::Scenery
        } else {
            sign
        });
    }
    best
}

/// The sign in one word such as `stonewall`, with the letters before and after it.
fn within(word: &str) -> Option<(Sign, &str, &str)> {
    if let Some((before, after)) = word.split_once("collis").or(word.split_once("collid")) {
        return Some((Sign::Collision, before, after));
    }
    let (before, after) = word.split_once("wall")?;
    let after = after.strip_prefix('s').unwrap_or(after);
    let is_lookalike = LOOKALIKES.iter().any(|other| word.contains(other));
    (!is_lookalike).then_some((Sign::Wall, before, after))
}
