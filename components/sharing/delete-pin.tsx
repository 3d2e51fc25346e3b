import { Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { useViewer } from "@/components/access/viewer";
import { ErrorText } from "@/components/ui/notice";
import { send, useAction } from "@/components/ui/request";
import { apiLink } from "@/lib/core/links";
import { mayDeletePin, type PinSummary } from "@/lib/sharing/pin";

export function DeletePin({ study, pin }: { study: string; pin: PinSummary }) {
  const router = useRouter();
  const { run, running, error } = useAction();
  if (!mayDeletePin(useViewer(), pin)) return null;

  async function remove() {
    if (!confirm("Delete this pin for everyone? Its link will stop working, and the numbers it kept will be lost."))
      return;
    await send(apiLink(study, `pins/${pin.id}`), { method: "DELETE" });
    router.refresh();
  }
  return (
    <>
      <button className="button" aria-disabled={running} onClick={() => run(remove)}>
        <Trash2 /> Delete
      </button>
      <ErrorText>{error}</ErrorText>
    </>
  );
}
