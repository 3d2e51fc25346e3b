import { timingSafeEqual } from "node:crypto";
import { randomId, sha256 } from "@/lib/core/ids";

/** 200 random bits, which need no slow hash to be stored safely. */
export const newSecret = () => randomId(40);

export const hashOf = (secret: string) => sha256(secret).toString("hex");

export const sameSecret = (a: string, b: string) => timingSafeEqual(sha256(a), sha256(b));

export const daysFromNow = (days: number) => new Date(Date.now() + days * 86_400_000);
