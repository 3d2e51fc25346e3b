"use client";

import type { ComponentProps } from "react";
import { useStudy } from "@/components/studies/study-context";
import { useView } from "@/components/studies/use-view";
import { Link } from "@/components/ui/link";
import { pageLink } from "@/lib/core/links";
import type { View } from "@/lib/core/view";
import { linkedView } from "@/lib/findings/series";

interface Props extends Omit<ComponentProps<typeof Link>, "href"> {
  page: string;
  /** The id of the part of that page to open at. */
  section?: string;
  view: Partial<View>;
}

/** A link to a page of the study that keeps to the trials which this page's findings rest on. */
export function FindingsLink({ page, section, view, className = "link", ...rest }: Props) {
  const { slug } = useStudy();
  const { shown } = useView();
  const link = pageLink(slug, page, linkedView(shown, view));
  return <Link {...rest} className={className} href={section ? `${link}#${section}` : link} />;
}
