//! What simulated participants do to a layout.

use rand::{
    RngExt,
    rngs::ChaCha8Rng,
    seq::{IndexedRandom, IteratorRandom, SliceRandom},
};
use sheetlab_model::{Area, Position, Role};

use crate::layout::{Cell, Layout, Sheet};

const FOREIGN: [&str; 8] = ["Kwota", "Wynik", "Zysk", "Liczba", "Bilans", "Udział", "Okres", "Wartość"];

fn extent(sheet: &Sheet) -> Position {
    let last = |line: fn(&Cell) -> u32| sheet.cells.iter().map(line).max().unwrap_or(0);
    Position::new(last(|cell| cell.at.row), last(|cell| cell.at.column))
}

/// Sorts, moves, inserts, copies and renames. No formula changes its meaning.
pub fn rearrange(layout: &mut Layout, handout: &Layout, random: &mut ChaCha8Rng) {
    for sheet in &mut layout.sheets {
        for (areas, by_row) in [(sheet.rows.clone(), true), (sheet.columns.clone(), false)] {
            for area in areas {
                if random.random_bool(0.3) {
                    shuffle(sheet, area, by_row, random);
                }
            }
        }
        for area in sheet.blocks.clone() {
            if random.random_bool(0.2) {
                move_block(sheet, area, random);
            }
        }
        if random.random_bool(0.25) {
            add_scratch_cells(sheet, random);
        }
        for _ in 0..random.random_range(0..4) {
            insert_lines(sheet, random);
        }
    }
    if random.random_bool(0.15) {
        keep_backup(layout, handout, random);
    }
    if random.random_bool(0.15) {
        let cells =
            vec![Cell::plain(Position::new(0, 0), "To do"), Cell::plain(Position::new(1, 0), "=2*21")];
        layout.sheets.push(Sheet { name: "Notes".into(), cells, ..Sheet::default() });
    }
    for (index, sheet) in layout.sheets.iter_mut().enumerate() {
        if random.random_bool(0.25) {
            sheet.name =
                if random.random() { format!("{} v2", sheet.name) } else { format!("Arkusz{index}") };
        }
    }
    layout.sheets.shuffle(random);
}

fn shuffle(sheet: &mut Sheet, area: Area, by_row: bool, random: &mut ChaCha8Rng) {
    let (first, last) =
        if by_row { (area.first.row, area.last.row) } else { (area.first.column, area.last.column) };
    let mut order: Vec<_> = (first..=last).collect();
    order.shuffle(random);
    // Names stay where they are when cells are sorted.
    for cell in sheet.cells.iter_mut().filter(|cell| area.contains(cell.at) && !cell.is_name()) {
        let line = if by_row { &mut cell.at.row } else { &mut cell.at.column };
        *line = order[(*line - first) as usize];
    }
}

/// A free place to the right of everything, or below it.
fn free_corner(sheet: &Sheet, random: &mut ChaCha8Rng) -> Position {
    let (last, gap) = (extent(sheet), random.random_range(2..5));
    if random.random() {
        Position::new(random.random_range(0..=last.row), last.column + gap)
    } else {
        Position::new(last.row + gap, random.random_range(0..=last.column))
    }
}

fn move_block(sheet: &mut Sheet, area: Area, random: &mut ChaCha8Rng) {
    let corner = free_corner(sheet, random);
    for cell in sheet.cells.iter_mut().filter(|cell| area.contains(cell.at)) {
        cell.at = Position::new(
            corner.row + cell.at.row - area.first.row,
            corner.column + cell.at.column - area.first.column,
        );
    }
}

fn add_scratch_cells(sheet: &mut Sheet, random: &mut ChaCha8Rng) {
    let at = free_corner(sheet, random);
    let tag = sheet
        .cells
        .iter()
        .filter(|cell| cell.role().is_some() && !cell.is_text())
        .choose(random)
        .map_or("", |cell| &cell.tag);
    let content =
        [format!("={{{tag}}}*2"), "42".into(), "ask the tutor".into()].choose(random).unwrap().clone();
    if !tag.is_empty() {
        sheet.cells.extend([Cell::plain(at, "check"), Cell::plain(at.offset(0, 1).unwrap(), &content)]);
    }
}

fn insert_lines(sheet: &mut Sheet, random: &mut ChaCha8Rng) {
    let (by_row, count, last) = (random.random::<bool>(), random.random_range(1..3), extent(sheet));
    let before = if random.random() {
        0
    } else {
        random.random_range(0..=if by_row { last.row } else { last.column })
    };
    for cell in &mut sheet.cells {
        let line = if by_row { &mut cell.at.row } else { &mut cell.at.column };
        *line += if *line >= before { count } else { 0 };
    }
}

fn keep_backup(layout: &mut Layout, handout: &Layout, random: &mut ChaCha8Rng) {
    let mut copy = handout.sheets.choose(random).unwrap().clone();
    copy.name += " (2)";
    for cell in &mut copy.cells {
        cell.content = cell.content.replace('{', "{~");
        cell.tag.insert(0, '~');
    }
    // References within the sheet stay within the copy; the others still point at the other sheets.
    let own: Vec<_> = copy.cells.iter().map(|cell| cell.tag.clone()).collect();
    for cell in &mut copy.cells {
        let tags: Vec<String> = cell.content.split(['{', '}']).skip(1).step_by(2).map(String::from).collect();
        for tag in tags.iter().filter(|tag| !tag.ends_with('*') && !own.contains(tag)) {
            cell.content = cell.content.replace(&format!("{{{tag}}}"), &format!("{{{}}}", &tag[1..]));
        }
    }
    for cell in &mut copy.cells {
        cell.tag = cell.tag.replace("in.", "").replace('.', "_");
        cell.content =
            cell.content
                .split_inclusive(['{', '}'])
                .map(|part| {
                    if part.starts_with('~') {
                        part.replace("in.", "").replace('.', "_")
                    } else {
                        part.into()
                    }
                })
                .collect();
    }
    layout.sheets.push(copy);
}

/// Misspells, decorates, replaces or leaves out labels: mostly those that the participant typed.
pub fn reword(layout: &mut Layout, random: &mut ChaCha8Rng) {
    let mut foreign = FOREIGN.iter();
    let read_by_formulas = |cell: &Cell| cell.role().is_some() || cell.tag.starts_with("s.");
    for cell in layout.cells_mut().filter(|cell| cell.is_text() && !read_by_formulas(cell)) {
        if !random.random_bool(if cell.added { 0.3 } else { 0.03 }) || cell.tag.starts_with("p.") {
            continue;
        }
        let mut letters: Vec<char> = cell.content.chars().collect();
        cell.content = match random.random_range(0..12) {
            0 | 1 => cell.content.to_uppercase() + ":",
            2 | 3 => format!("{} (EUR)", cell.content),
            4 | 5 => cell.content.split(' ').rev().collect::<Vec<_>>().join(" "),
            6..=8 if letters.len() > 4 && letters[2].is_alphabetic() && letters[3].is_alphabetic() => {
                letters.swap(2, 3);
                letters.into_iter().collect()
            }
            9 | 10 => foreign.next().map_or(cell.content.clone(), |word| (*word).into()),
            11 if cell.added => String::new(),
            _ => continue,
        };
    }
}

/// Leaves out one part of the tasks.
pub fn forget(layout: &mut Layout, random: &mut ChaCha8Rng) {
    let starts = layout.optional.choose(random).unwrap().clone();
    for sheet in &mut layout.sheets {
        sheet.cells.retain(|cell| !starts.iter().any(|start| cell.tag.starts_with(start)));
    }
}

/// Gives an output a wrong formula or a typed value, and returns its tag.
pub fn break_output(layout: &mut Layout, random: &mut ChaCha8Rng) -> Option<String> {
    let other =
        layout.cells().filter(|(_, cell)| cell.role() == Some(Role::Input)).choose(random)?.1.tag.clone();
    let cell = layout.cells_mut().filter(|cell| cell.role() == Some(Role::Output)).choose(random)?;
    cell.content = match random.random_range(0..5) {
        0 => "12345.5".into(),
        1 => format!("=-SQRT(ABS({{{other}}}))-1"),
        2 => "=1/0".into(),
        3 => format!("=IFERROR(({})*-3-7,\"n/a\")", &cell.content[1..]),
        _ => format!("{}+1000", cell.content),
    };
    Some(cell.tag.clone())
}

/// Types other numbers into the inputs, and leaves some empty.
pub fn change_inputs(layout: &mut Layout, random: &mut ChaCha8Rng) {
    for cell in layout.cells_mut().filter(|cell| cell.role() == Some(Role::Input) && !cell.is_text()) {
        cell.content = if cell.added && random.random_bool(0.3) {
            String::new()
        } else {
            random.random_range(1..60).to_string()
        };
    }
}
