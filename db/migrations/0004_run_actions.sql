ALTER TABLE "imports" ADD COLUMN "withdrawn_at" integer;--> statement-breakpoint
ALTER TABLE "runs" ADD COLUMN "announced" boolean DEFAULT false NOT NULL;