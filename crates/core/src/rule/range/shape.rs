//! The neighbourhoods of range rules.

/// The tiling that the cells stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grid {
    Square,
    Hexagonal,
    Triangular,
}

#[derive(Clone)]
pub struct Shape {
    /// The letter that follows `N` in the rule's text, in upper case.
    pub letter: char,
    pub range: i32,
    pub grid: Grid,
    /// Whether the middle cell is counted along with its neighbours, as it is with `M1`.
    pub counts_middle: bool,
    /// The weights of a custom or weighted neighbourhood, row by row. Other neighbourhoods have none.
    pub weights: Vec<i8>,
}

impl Shape {
    pub const LETTERS: &str = "MNC2BD+X*#HA3LGW@";

    /// The furthest that a neighbour is along either axis.
    pub fn reach(&self) -> u32 {
        (if self.letter == 'L' { 2 * self.range } else { self.range }) as u32
    }

    /// What a live cell at the offset (`across`, `down`) from the middle cell adds to the count.
    pub fn weight(&self, across: i32, down: i32, is_odd: bool) -> i32 {
        match self.letter {
            _ if (across, down) != (0, 0) => self.regular_weight(across, down, is_odd),
            'W' => self.regular_weight(0, 0, is_odd),
            'G' => self.regular_weight(0, 0, is_odd) + i32::from(self.counts_middle),
            _ => self.counts_middle.into(),
        }
    }

    /// Like [`Self::weight`], but the middle cell has whatever weight keeps the shape simple.
    pub fn regular_weight(&self, across: i32, down: i32, is_odd: bool) -> i32 {
        let down = if is_odd && self.grid == Grid::Triangular { -down } else { down };
        let range = self.range;
        if across.abs() > self.reach() as i32 || down.abs() > range {
            return 0;
        }
        let is_straight = across == 0 || down == 0;
        let is_diagonal = across.abs() == down.abs();
        let is_neighbour = match self.letter {
            'M' => true,
            'N' => across.abs() + down.abs() <= range,
            'C' => across * across + down * down <= range * range + range,
            '2' => across * across + down * down <= range * range,
            'B' => (across + down) % 2 != 0,
            'D' => (across + down) % 2 == 0,
            '+' => is_straight,
            'X' => is_diagonal,
            '*' => is_straight || is_diagonal,
            '#' => across.abs() == 1 || down.abs() == 1,
            'H' => (across - down).abs() <= range,
            'A' => is_straight || across == down,
            '3' => (is_straight && across + down < 0) || (across == down && across >= 0),
            'L' => across.abs() <= 2 * range - down.max(-1 - down),
            'G' => return (range + 1 - across.abs()) * (range + 1 - down.abs()),
            _ => return self.weights[((down + range) * (2 * range + 1) + across + range) as usize].into(),
        };
        is_neighbour.into()
    }

    /// The sum of the weights of all places.
    pub fn total(&self) -> i32 {
        let reach = self.reach() as i32;
        (-reach..=reach).flat_map(|down| (-reach..=reach).map(move |across| self.weight(across, down, false))).sum()
    }
}
