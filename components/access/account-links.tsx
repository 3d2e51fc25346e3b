"use client";

import { CircleUser } from "lucide-react";
import { Link } from "@/components/ui/link";
import { may } from "@/lib/access/visitor";
import { SignInLink, useViewer } from "./viewer";

export function AccountLinks() {
  const viewer = useViewer();
  if (viewer.via === "nobody") return <SignInLink className="button ml-auto" />;
  if (!viewer.person) return null;
  return (
    <nav aria-label="Account" className="ml-auto flex gap-1">
      {may(viewer, "accounts") && (
        <Link href="/team" className="button button-quiet">
          Team
        </Link>
      )}
      <Link href="/account" className="button button-quiet">
        <CircleUser />
        <span className="max-w-40 truncate max-sm:sr-only">{viewer.person.name}</span>
      </Link>
    </nav>
  );
}
