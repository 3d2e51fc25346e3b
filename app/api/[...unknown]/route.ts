import { route } from "@/app/api/_http/route";
import { UserError } from "@/lib/core/errors";

const unknown = route({ summary: "No such route", needs: "nothing" }, ({ request }) => {
  throw new UserError("not_found", `There is no route ${new URL(request.url).pathname}.`);
});

export { unknown as DELETE, unknown as GET, unknown as PATCH, unknown as POST, unknown as PUT };
