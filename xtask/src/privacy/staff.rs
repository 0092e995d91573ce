//! A generated staff survey with six background questions and one rating.

use serde_json::json;

use super::observe::Group;

const K: usize = 5;
pub(super) const POINTS: usize = 5;
/// Each background question, with the relative size of each of its options.
pub(super) const BACKGROUND: [(&str, &[u32]); 6] = [
    ("department", &[30, 25, 20, 12, 8, 2]),
    ("office", &[6, 3, 2]),
    ("role", &[80, 16, 4]),
    ("gender", &[54, 44, 2]),
    ("age", &[2, 4, 3, 2]),
    ("tenure", &[3, 4, 3]),
];

pub(super) struct Staff {
    pub(super) backgrounds: Vec<[usize; 6]>,
    /// Each person's rating, from 0.
    pub(super) ratings: Vec<usize>,
}

pub(super) struct Block {
    pub(super) members: Vec<usize>,
    /// For each background question on which it is pooled, the answers in that pool.
    pub(super) pools: [Vec<usize>; 6],
}

pub(super) fn label(question: usize, option: usize) -> String {
    format!("{}{option}", BACKGROUND[question].0)
}

pub(super) fn definition() -> String {
    let background = BACKGROUND.iter().enumerate().map(|(question, (code, sizes))| {
        let options: Vec<_> = (0..sizes.len()).map(|option| label(question, option)).collect();
        json!({ "code": code, "kind": "single", "options": options })
    });
    let rating = json!({ "code": "trust", "kind": "scale", "min": 1, "max": POINTS });
    json!({ "questions": background.chain([rating]).collect::<Vec<_>>() }).to_string()
}

impl Staff {
    pub(super) fn generate(people: usize, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut draw = |sizes: &[u32]| {
            let drawn = random.u32(..sizes.iter().sum::<u32>());
            (1..sizes.len()).take_while(|&end| sizes[..end].iter().sum::<u32>() <= drawn).count()
        };
        let mut person = |_| (BACKGROUND.map(|(_, sizes)| draw(sizes)), draw(&[1, 2, 5, 8, 4]));
        let (backgrounds, ratings) = (0..people).map(&mut person).unzip();
        Self { backgrounds, ratings }
    }

    pub(super) fn csv(&self) -> String {
        let header = BACKGROUND.map(|(code, _)| code).join(",") + ",trust\n";
        let line = |(background, rating): (&[usize; 6], &usize)| {
            let labels: Vec<_> =
                (0..6).map(|question| label(question, background[question])).collect();
            format!("{},{}\n", labels.join(","), rating + 1)
        };
        header + &self.backgrounds.iter().zip(&self.ratings).map(line).collect::<String>()
    }

    pub(super) fn count(&self, members: &[usize]) -> Group {
        let mut counts = [0; POINTS];
        members.iter().for_each(|&person| counts[self.ratings[person]] += 1);
        Group { members: members.to_vec(), counts }
    }

    /// The blocks, by the rule in `docs/privacy.md`. A caller with the staff list can work them out.
    pub(super) fn blocks(&self, breakdowns: &[usize]) -> Vec<Block> {
        let everybody =
            Block { members: (0..self.ratings.len()).collect(), pools: Default::default() };
        breakdowns.iter().fold(vec![everybody], |blocks, &question| {
            blocks.iter().flat_map(|block| self.split(block, question)).collect()
        })
    }

    fn split(&self, block: &Block, question: usize) -> Vec<Block> {
        let with_option = |option: usize| {
            let members =
                block.members.iter().filter(|&&p| self.backgrounds[p][question] == option);
            (option, members.copied().collect::<Vec<_>>())
        };
        let mut groups: Vec<_> = (0..BACKGROUND[question].1.len()).map(with_option).collect();
        groups.retain(|(_, members)| !members.is_empty());
        groups.sort_by_key(|(_, members)| members.len());
        let mut pool = Block { members: Vec::new(), pools: block.pools.clone() };
        let mut blocks = Vec::new();
        for (option, members) in groups {
            if members.len() < K || (1..K).contains(&pool.members.len()) {
                pool.members.extend(members);
                pool.pools[question].push(option);
            } else {
                blocks.push(Block { members, pools: block.pools.clone() });
            }
        }
        blocks.extend((!pool.members.is_empty()).then_some(pool));
        blocks
    }
}
