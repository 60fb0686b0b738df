//! An order ledger and its figures, worked out without a spreadsheet. They are the truth that grades are held to.

use std::collections::{BTreeMap, HashMap};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

/// Nine in its row, and half a row of the price list.
pub const CELLS_PER_ORDER: usize = 10;

const REGIONS: [&str; 4] = ["North", "East", "South", "West"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    /// An order in each row.
    Tall,
    /// An order in each column.
    Wide,
    /// A hundred orders on each sheet.
    ManySheets,
}

pub struct Order {
    pub number: usize,
    pub region: &'static str,
    pub product: usize,
    pub quantity: f64,
}

pub struct Ledger {
    pub shape: Shape,
    orders: Vec<Order>,
    /// Names and prices.
    pub products: Vec<(String, f64)>,
    /// The order whose quantity is an input, and whose net amount is an output.
    pub watched: usize,
}

#[derive(Clone, Copy)]
pub struct Inputs {
    pub discount: f64,
    pub tax_rate: f64,
    pub threshold: f64,
    pub fee: f64,
    pub quantity: f64,
}

impl Inputs {
    pub const SAVED: Self =
        Self { discount: 0.05, tax_rate: 0.19, threshold: 250.3, fee: 4.5, quantity: 7.0 };

    pub fn scenarios() -> impl Iterator<Item = Self> {
        (1..=6).map(f64::from).map(|step| Self {
            discount: step / 32.0,
            tax_rate: 0.25 - step / 64.0,
            threshold: 100.0 * step + 0.0001,
            fee: step + 0.5,
            quantity: 3.0 * step,
        })
    }

    pub fn by_id(self) -> [(&'static str, f64); 5] {
        let Self { discount, tax_rate, threshold, fee, quantity } = self;
        [
            ("discount", discount),
            ("tax_rate", tax_rate),
            ("threshold", threshold),
            ("fee", fee),
            ("quantity", quantity),
        ]
    }
}

/// What keeps a workbook from being the solution.
#[derive(Clone, Copy, Default)]
pub struct Flaws {
    /// A seeded fault: the gross revenue has the tax twice.
    pub tax_twice: bool,
    /// A seeded fault: the watched order gets no discount.
    pub no_discount: bool,
    /// The task, which adds the fee and the shipping cost, is not done.
    pub no_shipping: bool,
}

pub struct Line<'a> {
    pub order: &'a Order,
    pub quantity: f64,
    pub net: f64,
    pub running: f64,
    pub of_product: f64,
    pub of_region: f64,
}

/// The net revenue, the highest of each of the three totals in a line, and the number of large orders.
pub type Subtotals = [f64; 5];

pub struct Figures<'a> {
    pub sheets: Vec<(Vec<Line<'a>>, Subtotals)>,
    pub outputs: BTreeMap<&'static str, f64>,
}

/// Another word for each number.
fn word(number: usize) -> String {
    let syllable = |place: u32| {
        let digit = (number * 7919 + 13) / 60_usize.pow(place) % 60;
        [b"bdfgklmnprst"[digit / 5], b"aeiou"[digit % 5]].map(char::from)
    };
    (0..4).flat_map(syllable).collect()
}

impl Ledger {
    pub fn new(shape: Shape, orders: usize) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(orders as u64);
        let product = |number| (word(number), f64::from(random.random_range(100..9_000)) / 100.0);
        let products = Vec::from_iter((0..orders / 2).map(product));
        let order = |number| Order {
            number,
            region: REGIONS[random.random_range(0..REGIONS.len())],
            product: random.random_range(0..products.len()),
            quantity: random.random_range(1..=20).into(),
        };
        Self { shape, orders: (0..orders).map(order).collect(), products, watched: orders * 3 / 5 + 1 }
    }

    pub fn figures(&self, inputs: Inputs, flaws: Flaws, by_product: bool) -> Figures<'_> {
        let on_a_sheet = match self.shape {
            Shape::Tall => usize::MAX,
            Shape::Wide => 16_000,
            Shape::ManySheets => 100,
        };
        let sheet = |orders| {
            let lines = self.lines(orders, inputs, flaws, by_product);
            let highest = |of: fn(&Line) -> f64| lines.iter().map(of).fold(0.0, f64::max);
            let subtotals = [
                lines.iter().map(|line| line.net).sum(),
                highest(|line| line.running),
                highest(|line| line.of_product),
                highest(|line| line.of_region),
                lines.iter().filter(|line| line.net > inputs.threshold).count() as f64,
            ];
            (lines, subtotals)
        };
        let sheets = Vec::from_iter(self.orders.chunks(on_a_sheet).map(sheet));
        let column = |index: usize| sheets.iter().map(move |(_, subtotals)| subtotals[index]);
        let (net, large): (f64, f64) = (column(0).sum(), column(4).sum());
        let tax = net * inputs.tax_rate;
        let mut outputs = BTreeMap::from([
            ("net", net),
            ("tax", tax),
            ("gross", net + tax + if flaws.tax_twice { tax } else { 0.0 }),
            ("balance", column(1).fold(0.0, f64::max)),
            ("best_product", column(2).fold(0.0, f64::max)),
            ("best_region", column(3).fold(0.0, f64::max)),
            ("large", large),
        ]);
        outputs.extend((!flaws.no_shipping).then_some(("shipping", large * inputs.fee)));
        let watched =
            sheets.iter().flat_map(|(lines, _)| lines).find(|line| line.order.number == self.watched);
        outputs.extend(watched.map(|line| ("order_net", line.net)));
        Figures { sheets, outputs }
    }

    fn lines<'a>(
        &self,
        orders: &'a [Order],
        inputs: Inputs,
        flaws: Flaws,
        by_product: bool,
    ) -> Vec<Line<'a>> {
        let mut orders = Vec::from_iter(orders);
        if by_product {
            orders.sort_by_key(|order| &self.products[order.product].0);
        }
        let (mut running, mut products, mut regions) = (0.0, HashMap::new(), HashMap::new());
        let line = |order: &'a Order| {
            let is_watched = order.number == self.watched;
            let quantity = if is_watched { inputs.quantity } else { order.quantity };
            let discount = if is_watched && flaws.no_discount { 0.0 } else { inputs.discount };
            let net = quantity * self.products[order.product].1 * (1.0 - discount);
            running += net;
            *products.entry(order.product).or_insert(0.0) += net;
            *regions.entry(order.region).or_insert(0.0) += net;
            Line { order, quantity, net, running, of_product: 0.0, of_region: 0.0 }
        };
        let mut lines = Vec::from_iter(orders.into_iter().map(line));
        for line in &mut lines {
            (line.of_product, line.of_region) = (products[&line.order.product], regions[line.order.region]);
        }
        lines
    }
}
