"use client";

import { useParams, useRouter } from "next/navigation";
import { useEffect } from "react";
import { RequestFailure } from "@/lib/core/reply";
import { useStudy } from "./study-context";

/** Moves an open page to its study's new slug, or to "not found" once the study is deleted. */
export function FollowStudy() {
  const { slug, failure } = useStudy();
  const asked = useParams<{ study: string }>().study;
  const router = useRouter();

  useEffect(() => {
    if (asked === slug) return;
    const { pathname, search, hash } = window.location;
    router.replace(pathname.replace(/^\/s\/[^/]+/, `/s/${slug}`) + search + hash, { scroll: false });
  }, [asked, slug, router]);

  useEffect(() => {
    // A whole reload, so that nothing cached under this slug is shown for the next study to take it.
    if (failure instanceof RequestFailure && failure.code === "not_found") window.location.reload();
  }, [failure]);
  return null;
}
