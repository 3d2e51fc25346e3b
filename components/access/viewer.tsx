"use client";

import { createContext, type ReactNode, use } from "react";
import { signInLink } from "@/lib/access/links";
import { may, NOBODY, type Visitor } from "@/lib/access/visitor";
import type { ReviewRules } from "@/lib/core/flag";
import type { Permission } from "@/lib/core/roles";

/** Who is looking. It decides only what is drawn: the server checks every request itself. */
export type Viewer = Visitor & ReviewRules;

const ViewerContext = createContext<Viewer>({ ...NOBODY, secondReviewer: false });

export function ViewerProvider({ viewer, children }: { viewer: Viewer; children: ReactNode }) {
  return <ViewerContext value={viewer}>{children}</ViewerContext>;
}

export const useViewer = () => use(ViewerContext);

/** A whole load, since who is looking is about to change. It comes back to the view as it is when clicked. */
export function SignInLink({ className = "link", children = "Sign in" }: { className?: string; children?: ReactNode }) {
  return (
    <a
      href={signInLink("/")}
      className={className}
      onClick={({ currentTarget }) => (currentTarget.href = signInLink(location.pathname + location.search))}
    >
      {children}
    </a>
  );
}

interface Props {
  to: Permission;
  /** What the children would let the viewer do, as in "flag an answer". Without it, nothing takes their place. */
  or?: string;
  children: ReactNode;
}

export function Allowed({ to, or: doing, children }: Props) {
  const viewer = useViewer();
  if (may(viewer, to)) return children;
  if (doing === undefined) return null;
  return (
    <p className="self-center text-muted">
      {viewer.person ? `It takes ${to === "review" ? "a reviewer" : "an admin"}` : <SignInLink />} to {doing}.
    </p>
  );
}
