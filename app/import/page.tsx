import type { Metadata } from "next";
import { admit } from "@/app/access";
import { TopBar } from "@/components/access/top-bar";
import { Importer } from "@/components/import/importer";

export const metadata: Metadata = { title: "Import results" };

export default async function ImportPage() {
  await admit("import");
  return (
    <>
      <TopBar />
      <main className="mx-auto max-w-7xl space-y-4 px-4 py-8">
        <h1 className="text-xl font-semibold tracking-tight">Import results</h1>
        <Importer study={null} />
      </main>
    </>
  );
}
