// What the server sends. `/openapi.json` describes the same shapes.

type GameOption = { name: string; help: string; default: string | null; choices: string[]; bounds: [number, number] | null };
type GameInfo = { name: string; title: string; designer: string; summary: string; colors: [string, string]; options: GameOption[] };
type About = {
  games: GameInfo[];
  labels: Record<string, Record<string, string>>;
  with_lesson: string[];
  with_puzzles: string[];
  levels: string[];
  default_level: number;
  address: string | null;
  is_owner: boolean;
};

type Start = { setup?: Record<string, string[]> | null; to_move?: string | null };
type Where = { game: string; start: Start; steps: string[] };
type Outcome = { winner: string | null; player: number | null; reason: string };
type Spot = [step: string, x: number, y: number, legal: boolean];
type Mark = { step: string; weight: number; label?: string; isLoss?: boolean };
type Action = { step: string; label: string; offered: boolean; question: string };

type Position = {
  game: string;
  name: string;
  title: string;
  steps: string[];
  status: string;
  note: string;
  prompt: string;
  goals: [string, string];
  options: string[];
  phase: string;
  exchange: string;
  verdicts: [ifLost: string, ifWon: string] | null;
  colors: [string, string];
  player_to_move: number | null;
  player_colors: [string, string] | null;
  outcome: Outcome | null;
  turns: [text: string, color: string | null, steps: number][];
  turn_is_open: boolean;
  svg: string;
  preview: string;
  spots: Spot[];
  stones: Spot[];
  stone_colors: Record<string, string>;
  reach: number;
  periods: [number, number][];
  buttons: Action[];
  overlays: Record<string, string>;
  key: [sample: string, meaning: string][];
};
type Picture = Pick<Position, "svg" | "preview" | "spots" | "stones" | "reach" | "periods">;

type OfferKind = "draw" | "takeback" | "rematch";
type Table = {
  id: string;
  revision: number;
  opponent: "engine" | "screen" | "friend";
  start: Start;
  names: string[];
  invited: number | null;
  engine: { player: number; level: number } | null;
  is_waiting: boolean;
  mover: number | null;
  status: string;
  outcome: Outcome | null;
  offer: { kind: OfferKind; player: number; revision: number } | null;
  news: { kind: "joined" | "declined" | "withdrew" | "took back"; player: number; offer: OfferKind | null } | null;
  rematch: string | null;
  time_control: string;
  clock: [number, number] | null;
  is_ticking: boolean;
};
type Page = { revision: number; table: Table; position: Position };
type Place = { tokens: (string | null)[]; invitation: string | null };

type TurnData = { steps: string[]; comment: string; mark: string; text: string; color: string | null; is_open: boolean };
type FlatTree = {
  game: string;
  start: Start;
  tags: Record<string, string>;
  ending: { player: number | null; reason: string } | null;
  result: string;
  nodes: (TurnData & { parent: number })[];
};
type Kept = { id: string | null; title: string; revision: number; review: Review | null; source: string | null };
type Opened = Kept & { tree: FlatTree; problem: string | null; has_more: boolean; index: number; passed_over: string[]; unused_pick: string | null };

type Line = { steps: string[]; value: number; share: number; proven: boolean };
type Analysis = { lines: Line[]; proven: boolean; nodes: number; depth: number | null; shares: Record<string, number> };
type Standing = { turns: number; value: number; proven: boolean };
type Mistake = { turn: number; player: number; played: string[]; better: string[]; value: number; better_value: number; proven: boolean };
type Review = { steps: string[]; standings: Standing[]; mistakes: Mistake[]; is_done: boolean };

type Lesson = Start & { title: string; text: string; then: string; game: string; needs_engine: boolean; steps: string[]; overlays: string[]; marks: string[] };
type Feedback = { objection: string | null; example: string | null; follows: string[]; is_done: boolean };
type Puzzle = { game: string; steps: string[]; turns: number; grade: number };
type Judgement = { verdict: "right" | "solved" | "lost" | "drawn" | "stopped" | "undecided"; follows: string[] };

type Entry = {
  kind: "game" | "analysis";
  id: string;
  game: string;
  title: string;
  options: string[];
  status: string;
  updated: number;
  color: string | null;
  standing: "Your turn" | "Won" | "Lost" | "Drawn" | "Unavailable" | null;
  to_delete: "resign" | "cancel" | null;
};
type Contents = { games: number; analyses: number };
type Destination = { secret: string; is_same: boolean; is_owners: boolean; there: Contents; here: Contents; can_bring: boolean };
type Holding = Contents & { kind: "guests" | "address" | "library" | "programs"; key: string; name: string; unplayed: number; analysis_bytes: number };

type Axial = [q: number, r: number];
type Tile = [q: number, r: number, pattern: number];
type TileSet = { pictures: string[]; scale: number; radius: number; grades: number[] };
type Reversal = [tilesThatStay: number, thenLaid: Tile[]];
type KeptPuzzle = { lifted: number; seed: number; fixed: Tile[]; laid: Tile[]; undo: Reversal[] };

type Canvas = { position: Position; can_paint: boolean; settings: Record<string, string>; subject: string };
interface Study {
  id: string;
  order: { specs: string[]; top_level: number; player: string | null; total: number };
  subjects: string[];
  state: "running" | "stopped" | "done";
  played: number;
  has_summary: boolean;
  problem: string;
}
