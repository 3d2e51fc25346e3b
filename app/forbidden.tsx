import { DeadEnd } from "@/components/access/top-bar";

export default function Forbidden() {
  return <DeadEnd title="This page is for admins">An admin of this server can change your role.</DeadEnd>;
}
