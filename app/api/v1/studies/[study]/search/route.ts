import { searchRoute } from "@/app/api/_http/search";
import { trialJson } from "@/lib/core/json";

export const GET = searchRoute(trialJson);
