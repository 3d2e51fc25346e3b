import type { SimulatedModel } from "./behaviour";
import { curly } from "./curly";
import { lostMiddle } from "./lost-middle";
import { rotting } from "./rotting";
import { steady } from "./steady";

export const SIMULATED_MODELS: readonly SimulatedModel[] = [steady, rotting, lostMiddle, curly];
