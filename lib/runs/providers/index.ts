import { findEndpoint } from "./endpoint";
import type { ModelSettings, Provider } from "./types";

/** Checks the settings and calls nothing. The SDKs are large, so only the one that is needed is loaded. */
export async function createProvider(
  settings: ModelSettings,
  env: Record<string, string | undefined>,
): Promise<Provider> {
  switch (settings.provider) {
    case "openai":
    case "compatible": {
      const endpoint = findEndpoint(settings.provider, settings, env);
      return (await import("./openai")).chatProvider(settings, endpoint);
    }
    case "anthropic": {
      const endpoint = findEndpoint(settings.provider, settings, env);
      return (await import("./anthropic")).anthropicProvider(settings, endpoint);
    }
    case "simulated":
      return (await import("./simulated")).simulatedProvider(settings);
  }
}
