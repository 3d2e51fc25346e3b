import { DeadEnd } from "@/components/ui/empty-state";

export default function Forbidden() {
  return <DeadEnd title="This page is for admins">An admin of this server can change your role.</DeadEnd>;
}
