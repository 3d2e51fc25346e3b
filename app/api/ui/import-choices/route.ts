import { json, route } from "@/app/api/_http/route";
import { FORMAT_NAMES } from "@/lib/import/formats/registry";
import { listMappings } from "@/lib/import/mappings.service";
import { importTargets } from "@/lib/studies/studies.service";

export const GET = route({ summary: "Formats, mappings and studies", needs: "import" }, async ({ db }) =>
  json({
    formats: FORMAT_NAMES,
    mappings: await listMappings(db),
    studies: await importTargets(db),
  }),
);
