// What the server sends. `/openapi.json` describes the same shapes.

type GameOption = { name: string; help: string; default: string | null; choices: string[]; bounds: [number, number] | null };
type GameInfo = { name: string; title: string; designer: string; summary: string; colors: [string, string]; options: GameOption[] };
type About = { games: GameInfo[]; levels: string[]; default_level: number; address: string | null };

type Start = { setup?: Record<string, string[]> | null; to_move?: string | null };
type Where = { game: string; start: Start; steps: string[] };
type Outcome = { winner: string | null; player: number | null; reason: string };
type Spot = [step: string, x: number, y: number, legal: boolean];
type Mark = { step: string; weight: number; label?: string };

type Position = {
  game: string;
  name: string;
  title: string;
  steps: string[];
  status: string;
  note: string;
  phase: string;
  colors: [string, string];
  player_to_move: number | null;
  player_colors: [string, string] | null;
  outcome: Outcome | null;
  turns: [text: string, color: string | null][];
  turn_is_open: boolean;
  svg: string;
  preview: string;
  spots: Spot[];
  stones: Spot[];
  stone_colors: Record<string, string>;
  reach: number;
  periods: [number, number][];
  buttons: { step: string; label: string }[];
  overlays: Record<string, string>;
};

type Table = {
  id: string;
  revision: number;
  opponent: "engine" | "screen" | "friend";
  names: string[];
  engine: { player: number; level: number } | null;
  is_waiting: boolean;
  mover: number | null;
  status: string;
  outcome: Outcome | null;
  offer: { kind: "draw" | "takeback" | "rematch"; player: number } | null;
  rematch: string | null;
  clock: [number, number] | null;
  is_ticking: boolean;
};
type Page = { revision: number; table: Table; position: Position };

type TurnData = { steps: string[]; comment: string; mark: string; text: string; color: string | null; is_open: boolean };
type FlatTree = {
  game: string;
  start: Start;
  tags: Record<string, string>;
  ending: { player: number | null; reason: string } | null;
  nodes: (TurnData & { parent: number })[];
};
type Opened = { tree: FlatTree; title: string; revision: number; problem: string | null; has_more: boolean };

type Line = { steps: string[]; value: number; share: number; proven: boolean };
type Analysis = { lines: Line[]; proven: boolean; nodes: number; depth: number | null; shares: Record<string, number> };
type Standing = { turns: number; value: number; proven: boolean };
type Mistake = { turn: number; player: number; played: string[]; better: string[]; value: number; better_value: number; proven: boolean };

type Lesson = Start & { title: string; text: string; then: string; game: string; play: string[]; steps: string[]; overlays: string[] };
type Puzzle = { game: string; steps: string[]; turns: number; grade: number };
type Entry = { kind: "game" | "analysis"; id: string; game: string; title: string; status: string; your_turn: boolean; updated: number };

interface Study {
  id: string;
  order: { specs: string[]; top_level: number; player: string | null; total: number };
  state: "running" | "stopped" | "done";
  played: number;
  problem: string;
}
