//! The line on which a row's objects stand, beside the one that it follows.

use glam::Vec2;

use crate::world::polyline::Polyline;

/// A line turns a corner where the cosine of its turn is less than this.
const CORNER_COSINE: f32 = 0.94;
/// A mitre reaches at most this many times the offset.
const LONGEST_MITRE: f32 = 2.0;
/// On the inside of a tight bend, points come nearer to the line than this share of the offset, and are dropped.
const FOLDED_SHARE: f32 = 0.98;
const LEAST_STEP_M: f32 = 1e-3;

pub struct RowTrack {
    points: Vec<Vec2>,
    along_m: Vec<f32>,
    pub is_loop: bool,
}

impl RowTrack {
    /// `offset_m` to the right of `line`, whose last point is its first if it is a loop. `None` if nothing is left.
    pub fn beside(line: &[Vec2], is_loop: bool, offset_m: f32) -> Option<Self> {
        let line = distinct(line.to_vec())?;
        let last = line.len() - 1;
        let right = |segment: usize| (line[segment + 1] - line[segment]).normalize_or(Vec2::X).perp();
        let shifted = |index: usize| {
            let before = right(index.checked_sub(1).unwrap_or(if is_loop { last - 1 } else { 0 }));
            let after = right(if index < last {
                index
            } else if is_loop {
                0
            } else {
                last - 1
            });
            let mitre = (before + after).normalize_or(after);
            line[index] + mitre * offset_m / mitre.dot(after).max(LONGEST_MITRE.recip())
        };
        let guide = Polyline::new(line.clone());
        let is_clear =
            |&xz: &Vec2| !guide.is_near(xz, FOLDED_SHARE * offset_m.abs() - LEAST_STEP_M.min(offset_m.abs()));
        let mut points: Vec<Vec2> = (0..=last).map(shifted).filter(is_clear).collect();
        points.extend(points.first().copied().filter(|_| is_loop));
        let points = distinct(points)?;
        let mut along_m = vec![0.0];
        for ends in points.windows(2) {
            along_m.push(along_m[along_m.len() - 1] + ends[0].distance(ends[1]));
        }
        Some(Self { points, along_m, is_loop })
    }

    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    pub fn length_m(&self) -> f32 {
        self.along_m[self.along_m.len() - 1]
    }

    /// The place this far along, and the way that the line runs there.
    pub fn at(&self, along_m: f32) -> (Vec2, Vec2) {
        let after = self.along_m.partition_point(|&metres| metres <= along_m).clamp(1, self.points.len() - 1);
        let heading = (self.points[after] - self.points[after - 1]).normalize_or(Vec2::X);
        (self.points[after - 1] + heading * (along_m - self.along_m[after - 1]), heading)
    }

    /// How far along its corners are.
    pub fn corners_m(&self) -> impl Iterator<Item = f32> {
        let turns = self.points.windows(3).zip(&self.along_m[1..]);
        let cosine = |points: &[Vec2]| (points[1] - points[0]).normalize().dot((points[2] - points[1]).normalize());
        turns.filter(move |(points, _)| cosine(points) < CORNER_COSINE).map(|(_, &along_m)| along_m)
    }
}

fn distinct(mut points: Vec<Vec2>) -> Option<Vec<Vec2>> {
    points.dedup_by(|next, kept| next.distance(*kept) < LEAST_STEP_M);
    (points.len() > 1).then_some(points)
}
