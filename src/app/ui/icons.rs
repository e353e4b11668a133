//! Line icons, drawn as strokes on a 24-unit square so that they are sharp at any scale.

use eframe::egui::{self, Color32, Painter, Pos2, Rect, Shape, Stroke, pos2};
use glam::{UVec2, Vec2, vec2};

use crate::world::GridRect;

macro_rules! icons {
    ($($name:ident: $strokes:literal,)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Icon { $($name),+ }

        impl Icon {
            /// Strokes part at `|`. A stroke is points `x,y` and arcs `x,y,radius,from,to`, in degrees clockwise from +X.
            fn strokes(self) -> &'static str {
                match self { $(Self::$name => $strokes),+ }
            }
        }
    };
}

icons! {
    NewFile: "6,3 14,3 19,8 19,21 6,21 6,3|14,3 14,8 19,8|12.5,11.5 12.5,17.5|9.5,14.5 15.5,14.5",
    Folder: "3,5 9,5 11,8 21,8 21,19 3,19 3,5",
    File: "6,3 14,3 19,8 19,21 6,21 6,3|14,3 14,8 19,8",
    Save: "4,4 17,4 20,7 20,20 4,20 4,4|8,4 8,9 15,9 15,4|8,20 8,14 16,14 16,20",
    Export: "4,14 4,20 20,20 20,14|12,15 12,3|7.5,7.5 12,3 16.5,7.5",
    Undo: "9,4 4,9 9,14|4,9 14.5,14.5,5.5,-90,90 9,20",
    Redo: "15,4 20,9 15,14|20,9 9.5,14.5,5.5,270,90 15,20",
    Duplicate: "9,9 20,9 20,20 9,20 9,9|5,15 4,15 4,4 15,4 15,5",
    Bin: "4,7 20,7|9,7 9,4 15,4 15,7|6,7 7,21 17,21 18,7|10,11 10,17|14,11 14,17",
    Pencil: "4,20 5,15 16,4 20,8 9,19 4,20|13.5,6.5 17.5,10.5",
    Cross: "7,7 17,17|17,7 7,17",
    Tick: "5,12.5 10,17.5 19,7",
    Warning: "12,3.5 21.5,20 2.5,20 12,3.5|12,9.5 12,14|12,16.3 12,17.7",
    Up: "12,20 12,5|6,11 12,5 18,11",
    Eye: "12,18,12,210,330 12,6,12,30,150|12,12,2.6,0,360",
    EyeShut: "12,4,12,35,145|12,16 12,19.5|6,14.5 4,17.5|18,14.5 20,17.5",
    Search: "10.5,10.5,6.5,0,360|15.5,15.5 21,21",
    Clock: "12,12,9,0,360|12,7 12,12.5 16,14.5",
    Frame: "3,9 3,4 8,4|16,4 21,4 21,9|21,15 21,20 16,20|8,20 3,20 3,15|7,15.5 10.5,9.5 13,13.5 14.5,11.5 17,15.5",
    Wireframe: "4,4 20,4 20,20 4,20 4,4|12,4 12,20|4,12 20,12|20,4 4,20|12,4 4,12|20,12 12,20",
    Sun: "12,12,4,0,360|12,2 12,5|12,19 12,22|2,12 5,12|19,12 22,12|5,5 7,7|17,17 19,19|5,19 7,17|17,7 19,5",
    Wind: "3,9 12,6.5,2.5,90,-160|3,13 18,10,3,90,-160|3,17 13,19.3,2.3,-90,150",
    Mountain: "2,19 9,6 13.5,14 16,10 22,19 2,19",
    Sprout: "12,21 12,11|12,13 9,12.5 5.5,10 4.5,5 9,6 11.5,9 12,13|12,16 15,15 18.5,12.5 19.5,8 15,9 12.5,12",
    Camera: "3,8 7,8 9,5 15,5 17,8 21,8 21,19 3,19 3,8|12,13,3.4,0,360",
    Raise: "2,20 6,19.5 9,16 12,14.5 15,16 18,19.5 22,20|12,11 12,3|8.5,6.5 12,3 15.5,6.5",
    Lower: "2,15 6,15.5 9,19 12,20.5 15,19 18,15.5 22,15|12,3 12,13|8.5,9.5 12,13 15.5,9.5",
    Smooth: "2,9 5,4 8,10 11,4.5 14,10 17,4 22,9|2,18 5,16.4 8,16 12,17.5 16,19 19,18.6 22,17",
    Flatten: "2,20 7,13 17,13 22,20|12,2.5 12,9.5|9,6.5 12,9.5 15,6.5",
    Brush: "21,3 19,3.5 10,12 12,14 20.5,5 21,3|10,12 7,13 5.5,16 5,18.5 3,20.5 8,20.5 11,18 12,14",
    Eraser: "9,20 3.5,14.5 14,4 21,11 12,20 9,20 21,20|8,10 15,17",
    Thin: "5,20 5,8|12,20 12,17|12,14 12,12|12,9 12,7|19,20 19,8|2,20 22,20",
    Cells: "3,6 21,6 21,18 3,18 3,6|9,6 9,18|15,6 15,18|12,10 12,14",
    Resize: "4,13 11,13 11,20 4,20 4,13|13,4 20,4 20,11|20,4 13,11",
    Reapply: "12,12,8,-20,-320|20,4 20,9.3 14.7,9.3",
    Single: "12,9,5.5,140,400 12,20 7.8,12.5|12,9,1.5,0,360",
    Down: "12,4 12,19|6,13 12,19 18,13",
    Level: "2,17 22,17|7,21 17,21|12,3 12,14|8,3 16,3|9,11 12,14 15,11",
    Ramp: "2,19 22,19 22,6 2,19",
    Steps: "2,20 2,16 8,16 8,11 14,11 14,6 22,6",
    Noise: "2,15 5,9 7,16 10,6 13,18 16,10 18,14 22,8",
    Stamp: "4,21 20,21|5,17 5,13 10,13 10,9.5 12,6,3.6,125,415 14,9.5 14,13 19,13 19,17 5,17",
    Drop: "12,3 12,14.5,6,-30,210 12,3",
    Hole: "2,12 7,12 7,20|22,12 17,12 17,20|12,3 12,16|9.5,13.5 12,16 14.5,13.5",
    Patch: "2,14 22,14|7,14 7,20|17,14 17,20|12,3 12,10|8.5,6.5 15.5,6.5",
    Layers: "12,3 22,8.5 12,14 2,8.5 12,3|2,12.5 12,18 22,12.5|2,16.5 12,22 22,16.5",
    House: "3,12 12,3.5 21,12|5.5,10 5.5,20 18.5,20 18.5,10|10,20 10,14 14,14 14,20",
    Flag: "6,21 6,3 19,7.5 6,12",
    Road: "8.5,3 3,21|15.5,3 21,21|12,4 12,7|12,10 12,14|12,17 12,21",
    Locked: "5,11 19,11 19,20 5,20 5,11|8,11 12,8,4,180,360 16,11",
    Unlocked: "5,11 19,11 19,20 5,20 5,11|8,11 12,7,4,180,330",
    Walker: "13,4.5,2,0,360|12.5,8 11,14 14.5,17 15,21.5|11,14 8,21.5|7,12.5 8.5,9.5 12.5,8 15,11.5 18,12.5",
    Map: "3,6 9,4 15,6 21,4 21,18 15,20 9,18 3,20 3,6|9,4 9,18|15,6 15,20",
    Contours: "12,12,9,0,360|13.5,11,5.5,0,360|14.5,10.5,2,0,360",
    Pointer: "6,3 19,13.5 12.5,14.5 9,21 6,3",
}

impl Icon {
    fn lines(self) -> impl Iterator<Item = Vec<Vec2>> {
        let points = |word: &str| -> Vec<Vec2> {
            match word.split(',').filter_map(|number| number.parse().ok()).collect::<Vec<f32>>()[..] {
                [x, y, radius, from, to] => {
                    let along = |step: u8| Vec2::from_angle((from + (to - from) * f32::from(step) / 16.0).to_radians());
                    (0..=16).map(|step| vec2(x, y) + along(step) * radius).collect()
                }
                ref point => vec![Vec2::from_slice(point)],
            }
        };
        self.strokes().split('|').map(move |stroke| stroke.split(' ').flat_map(points).collect())
    }

    /// In the middle of `rect`, at most 18 points wide.
    pub fn paint(self, painter: &Painter, rect: Rect, colour: Color32) {
        let scale = rect.size().min_elem().min(18.0) / 24.0;
        let place = |point: Vec2| -> Pos2 {
            pos2(rect.center().x + (point.x - 12.0) * scale, rect.center().y + (point.y - 12.0) * scale)
        };
        for mut line in self.lines() {
            let (stroke, is_closed) = (Stroke::new(1.35, colour), line[0].distance(line[line.len() - 1]) < 0.01);
            line.truncate(line.len() - usize::from(is_closed));
            let points = line.into_iter().map(place).collect();
            painter.add(if is_closed { Shape::closed_line(points, stroke) } else { Shape::line(points, stroke) });
        }
    }
}

/// The sprout, white on a green disc.
pub fn window_icon() -> egui::IconData {
    const SIDE: u32 = 64;
    let lines: Vec<Vec<Vec2>> = Icon::Sprout.lines().collect();
    let pixel = |at: UVec2| {
        let point = (at.as_vec2() - 31.5) / 2.0 + 12.0;
        let to_segment = |ends: &[Vec2]| {
            let along = ((point - ends[0]).dot(ends[1] - ends[0]) / ends[0].distance_squared(ends[1])).clamp(0.0, 1.0);
            point.distance(ends[0].lerp(ends[1], along))
        };
        let ink = (2.4 - 2.0 * lines.iter().flat_map(|line| line.windows(2)).map(to_segment).fold(f32::MAX, f32::min))
            .clamp(0.0, 1.0);
        let [r, g, b] = [62.0, 132.0, 48.0].map(|green: f32| (green + (255.0 - green) * ink) as u8);
        [r, g, b, ((31.5 - (at.as_vec2() - 31.5).length()) * 255.0) as u8]
    };
    egui::IconData {
        rgba: GridRect::from_size(UVec2::splat(SIDE)).coords().flat_map(pixel).collect(),
        width: SIDE,
        height: SIDE,
    }
}
