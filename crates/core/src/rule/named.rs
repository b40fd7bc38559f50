//! The rules that have names.

mod aliases;

#[derive(Debug)]
pub struct NamedRule {
    pub name: &'static str,
    pub notation: &'static str,
    /// A soup density that shows the rule well.
    pub density: f64,
    pub summary: &'static str,
}

const fn rule(name: &'static str, notation: &'static str, density: f64, summary: &'static str) -> NamedRule {
    NamedRule { name, notation, density, summary }
}

pub const RULES: &[NamedRule] = &[
    rule("Life", "B3/S23", 0.5, "Conway's rule: gliders, guns and long chaos"),
    rule("HighLife", "B36/S23", 0.5, "Like Life, with a small replicator"),
    rule("Day & Night", "B3678/S34678", 0.5, "Live and dead regions behave alike"),
    rule("Seeds", "B2/S", 0.02, "Nothing survives, yet nearly everything explodes"),
    rule("Maze", "B3/S12345", 0.05, "Grows winding corridors"),
    rule("Mazectric", "B3/S1234", 0.05, "A maze with longer, straighter corridors"),
    rule("Life without Death", "B3/S012345678", 0.03, "Ink blots that shoot ladders"),
    rule("Replicator", "B1357/S1357", 0.0005, "Every pattern copies itself"),
    rule("Fredkin", "B1357/S02468", 0.0005, "The parity of all nine cells; also copies everything"),
    rule("2x2", "B36/S125", 0.5, "Patterns of 2x2 blocks stay made of blocks"),
    rule("34 Life", "B34/S34", 0.12, "Small oscillators in a rule that slowly explodes"),
    rule("Amoeba", "B357/S1358", 0.2, "Restless blobs, balanced between growth and death"),
    rule("Anneal", "B4678/S35678", 0.5, "A twisted majority vote that smooths borders"),
    rule("Assimilation", "B345/S4567", 0.18, "Grows stable diamonds"),
    rule("Coagulations", "B378/S235678", 0.1, "Spreads, and clots as it goes"),
    rule("Coral", "B3/S45678", 0.3, "Slow, branching growth"),
    rule("Diamoeba", "B35678/S5678", 0.48, "Large diamonds with flickering borders"),
    rule("DryLife", "B37/S23", 0.5, "Close to Life, but large soups never settle"),
    rule("Gnarl", "B1/S1", 0.0005, "One cell grows a gnarled square"),
    rule("Honey Life", "B38/S238", 0.5, "Life with other fates for the crowded"),
    rule("Live Free or Die", "B2/S0", 0.02, "Only lone cells survive"),
    rule("Long Life", "B345/S5", 0.2, "Oscillators with very long periods"),
    rule("Morley", "B368/S245", 0.5, "Settles fast, with many slow ships"),
    rule("Pedestrian Life", "B38/S23", 0.5, "Life with more natural puffers"),
    rule("Serviettes", "B234/S", 0.004, "A block unfolds into a Persian rug"),
    rule("Stains", "B3678/S235678", 0.1, "Spreads into lasting stains"),
    rule("Vote", "B5678/S45678", 0.5, "Each cell joins the majority"),
    rule("Walled Cities", "B45678/S2345", 0.2, "Busy towns inside still walls"),
    rule("AntiLife", "B0123478/S01234678", 0.5, "Life with live and dead exchanged"),
    rule("tlife", "B3/S2-i34q", 0.4, "Close to Life, with a common T-shaped ship"),
    rule("Just Friends", "B2-a/S12", 0.2, "Birth from two neighbours that do not touch"),
    rule("Salad", "B2i34c/S2-i3", 0.3, "Small ships and sparks"),
    rule("Hex Life", "B2/S34H", 0.3, "Small oscillators on hexagons"),
    rule("Hex Snowflake", "B1/S0123456H", 0.0002, "Each cell grows a six-pointed flake"),
    rule("Diamond Parity", "B13/S13V", 0.0005, "A replicator with four neighbours"),
    rule("Diamond Lace", "B13/S012V", 0.001, "Lacy diamonds with four neighbours"),
    rule("Brian's Brain", "/2/3", 0.2, "A swarm of ships that fire, then rest"),
    rule("Star Wars", "345/2/4", 0.3, "Ships fly between lasting fortresses"),
    rule("Frogs", "12/34/3", 0.35, "Small hopping ships"),
    rule("Fireworks", "2/13/21", 0.002, "Bursts that leave long trails"),
    rule("Lava", "12345/45678/8", 0.3, "Flows that crust over"),
    rule("Bloomerang", "234/34678/24", 0.4, "Swirling blooms"),
    rule("Sticks", "3456/2/6", 0.3, "Straight bars under heavy fire"),
    rule("Bosco", "R5,C0,M1,S34..58,B34..45,NM", 0.5, "Ring-shaped bugs that crawl and collide"),
    rule("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM", 0.5, "The same bugs at twice the size"),
    rule("Globe", "R8,C0,M0,S163..223,B74..252,NM", 0.2, "Seeds swell into patterned planets"),
    rule("Majority", "R4,C0,M1,S41..81,B41..81,NM", 0.5, "A wide vote that settles into smooth blobs"),
    rule("Majorly", "R7,C0,M1,S113..225,B113..225,NM", 0.5, "A wider vote, with larger blobs"),
    rule("Waffle", "R7,C0,M1,S100..200,B75..170,NM", 0.23, "Seeds grow into a waffle's grid"),
    rule("ModernArt", "R10,C255,M1,S2..3,B3..3,NM", 0.0005, "Blocks of colour through 255 states"),
    rule("LifeHistory", "LifeHistory", 0.3, "Life that shows every cell that has been alive"),
    rule("LifeSuper", "LifeSuper", 0.3, "LifeHistory with more colours, and labels"),
    rule("WireWorld", "WireWorld", 0.5, "Electrons run along the wires that you draw"),
    rule("Langton's ant", "Langtons-Ant", 0.5, "Draw an ant in state 2, and wait for its highway"),
    rule("Langton's loops", "Langtons-Loops", 0.1, "Loops that build copies of themselves"),
    rule("JvN29", "JvN29", 0.1, "Von Neumann's automaton, in which machines build machines"),
];

/// A name without its case, spaces and punctuation, so that "Day & Night" matches "day-and-night".
pub fn folded(name: &str) -> String {
    name.replace('&', "and").chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The rule that a name or an alias stands for.
pub fn notation_of(name: &str) -> Option<&'static str> {
    // `Life'` and `Life++` are somebody's tables, and not ways to spell Life.
    let is_spelling = |c: char| c.is_alphanumeric() || c.is_whitespace() || "-_.'’&/".contains(c);
    if !name.chars().all(is_spelling) || name.trim_end().ends_with(['\'', '-', '_']) {
        return None;
    }
    let name = folded(name);
    names().find(|(known, _)| folded(known) == name).map(|(_, notation)| notation)
}

/// Every name and alias, with the notation of its rule.
pub fn names() -> impl Iterator<Item = (&'static str, &'static str)> {
    RULES.iter().map(|rule| (rule.name, rule.notation)).chain(aliases::ALIASES.iter().copied())
}

/// The entry for a rule, if it has a name.
pub fn of(rule: &super::Rule) -> Option<&'static NamedRule> {
    let notation = rule.to_string();
    RULES.iter().find(|named| named.notation == notation)
}
