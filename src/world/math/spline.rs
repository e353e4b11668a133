//! A Hermite spline through points of the map.

use glam::Vec2;

const MAX_STEPS_PER_SPAN: f32 = 2000.0;

#[derive(Debug, Clone, Copy)]
pub struct Spline<'a> {
    pub points: &'a [Vec2],
    /// 0 runs straight from point to point, and 0.5 is a smooth curve.
    pub curvature: f32,
    pub is_loop: bool,
}

impl Spline<'_> {
    /// Places about `step_m` apart, each with the point that its span starts at.
    pub fn line(self, step_m: f32) -> Vec<(usize, Vec2)> {
        self.steps(step_m).into_iter().map(|(span, t)| (span, self.at(span, t))).collect()
    }

    /// The places of [`Self::line`], each as a span and a share of the way along it.
    pub fn steps(self, step_m: f32) -> Vec<(usize, f32)> {
        let spans = if self.is_loop { self.points.len() } else { self.points.len().saturating_sub(1) };
        let mut steps = Vec::new();
        for span in 0..spans {
            let length_m = self.control_point(span, 0).distance(self.control_point(span, 1));
            let count = (length_m / step_m).ceil().clamp(1.0, MAX_STEPS_PER_SPAN);
            steps.extend((0..count as u32 + u32::from(span == spans - 1)).map(|step| (span, step as f32 / count)));
        }
        steps
    }

    pub fn at(self, span: usize, t: f32) -> Vec2 {
        let [before, from, to, after] = [-1, 0, 1, 2].map(|offset| self.control_point(span, offset));
        let leaving = (to - before) * self.curvature;
        let arriving = (after - from) * self.curvature;
        let bend = (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t);
        from.lerp(to, t * t * (3.0 - 2.0 * t)) + bend
    }

    /// The point `offset` after the one at which `span` starts.
    fn control_point(self, span: usize, offset: isize) -> Vec2 {
        let count = self.points.len() as isize;
        let index = span as isize + offset;
        self.points[if self.is_loop { index.rem_euclid(count) } else { index.clamp(0, count - 1) } as usize]
    }
}
