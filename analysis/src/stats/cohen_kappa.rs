//! The agreement of two raters beyond chance.

use super::{Effect, critical_z};

/// Cohen's kappa of a table with one rater's categories in rows and the other's in columns.
///
/// The interval uses the large-sample variance of Fleiss, Cohen and Everitt (1969), and is cut at -1 and 1.
/// `None` if the table is empty, or both raters always chose the same one category.
pub fn cohen_kappa<const N: usize>(table: [[usize; N]; N]) -> Option<Effect> {
    let size: usize = table.as_flattened().iter().sum();
    if (0..N).any(|i| table[i][i] == size) || size == 0 {
        return None;
    }
    let shares = table.map(|row| row.map(|count| count as f64 / size as f64));
    let rows = shares.map(|row| row.iter().sum::<f64>());
    let columns: [f64; N] = std::array::from_fn(|j| shares.iter().map(|row| row[j]).sum());
    let chance: f64 = (0..N).map(|i| rows[i] * columns[i]).sum();
    let kappa = ((0..N).map(|i| shares[i][i]).sum::<f64>() - chance) / (1.0 - chance);
    let square = |i: usize, j: usize| {
        shares[i][j] * (f64::from(i == j) - (columns[i] + rows[j]) * (1.0 - kappa)).powi(2)
    };
    let squares: f64 = (0..N * N).map(|at| square(at / N, at % N)).sum();
    let spread = (squares - (kappa - chance * (1.0 - kappa)).powi(2)).max(0.0);
    let reach = critical_z() * (spread / size as f64).sqrt() / (1.0 - chance);
    Some(Effect { estimate: kappa, low: (kappa - reach).max(-1.0), high: (kappa + reach).min(1.0) })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From R: the delta method on the multinomial shares, with a numerical gradient of kappa.
    #[test]
    fn agrees_with_r() {
        let cases = [
            (cohen_kappa([[20, 5], [10, 15]]), [0.4, 0.151_092_29, 0.648_907_71]),
            (cohen_kappa([[12, 3, 1], [2, 9, 2], [1, 0, 5]]), [0.596_670_935, 0.369_745_025, 0.823_596_845]),
        ];
        for (kappa, expected) in cases {
            let Effect { estimate, low, high } = kappa.unwrap();
            assert!([estimate, low, high].iter().zip(expected).all(|(own, r)| (own - r).abs() < 1e-7));
        }
        assert_eq!(cohen_kappa([[7, 0], [0, 0]]), None);
    }
}
