//! Bipartite matching of the pattern's points to the plants that may stand in for them.

/// How many plants one search for a free plant may pass. This keeps its cost and its effect local.
const MAX_SEARCHED_PLANTS: usize = 4096;
/// In place of a search's number, for plants beyond which no free one was found.
const EXHAUSTED: u32 = u32::MAX;

/// Points and plants are numbered from 0. A point that has a plant always keeps one, though not the same one.
pub struct Matching {
    /// The plants near each point: those of point `n` are `edges[starts[n]..starts[n + 1]]`.
    edges: Vec<u32>,
    starts: Vec<usize>,
    plant_of: Vec<Option<u32>>,
    point_of: Vec<Option<u32>>,
    /// For each plant, the last search that reached it, and from which point.
    reached: Vec<(u32, u32)>,
    searches: u32,
    queue: Vec<u32>,
}

impl Matching {
    pub fn new(plant_count: usize) -> Self {
        Self {
            edges: Vec::new(),
            starts: vec![0],
            plant_of: Vec::new(),
            point_of: vec![None; plant_count],
            reached: vec![(0, 0); plant_count],
            searches: 0,
            queue: Vec::new(),
        }
    }

    /// Adds a point, with the plants that are near enough, and the one that it starts with. Returns its number.
    pub fn add_point(&mut self, near: &[u32], plant: Option<u32>) -> u32 {
        let point = self.plant_of.len() as u32;
        self.edges.extend_from_slice(near);
        self.starts.push(self.edges.len());
        self.plant_of.push(plant);
        if let Some(plant) = plant {
            self.point_of[plant as usize] = Some(point);
        }
        point
    }

    /// Finds a plant for a point that has none, along an augmenting path. Returns whether there was one.
    pub fn augment(&mut self, start: u32) -> bool {
        self.searches += 1;
        self.queue.clear();
        self.queue.push(start);
        let mut next = 0;
        while next < self.queue.len() && self.queue.len() <= MAX_SEARCHED_PLANTS {
            let point = self.queue[next];
            next += 1;
            for edge in self.starts[point as usize]..self.starts[point as usize + 1] {
                let plant = self.edges[edge];
                if self.reached[plant as usize].0 >= self.searches {
                    continue;
                }
                self.reached[plant as usize] = (self.searches, point);
                match self.point_of[plant as usize] {
                    Some(holder) => self.queue.push(holder),
                    None => {
                        self.flip_path_to(plant);
                        return true;
                    }
                }
            }
        }
        for plant in self.queue.iter().filter_map(|&point| self.plant_of[point as usize]) {
            self.reached[plant as usize].0 = EXHAUSTED;
        }
        false
    }

    /// Gives each plant of the path to the point that reached it.
    fn flip_path_to(&mut self, free_plant: u32) {
        let mut released = Some(free_plant);
        while let Some(plant) = released {
            let point = self.reached[plant as usize].1;
            self.point_of[plant as usize] = Some(point);
            released = self.plant_of[point as usize].replace(plant);
        }
    }
}
