//! Shares and chances on the command line.

pub fn share(text: &str) -> Result<f64, &'static str> {
    let parts = text.strip_suffix('%').map(|percent| (percent, "100")).or(text.split_once('/'));
    let (part, whole) = parts.unwrap_or((text, "1"));
    let [part, whole] = [part, whole].map(|number| number.trim().parse::<f64>().ok());
    let share = part.zip(whole).map(|(part, whole)| part / whole);
    share
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("write a share from 0 to 1, such as 0.6, 60% or 14/23")
}
