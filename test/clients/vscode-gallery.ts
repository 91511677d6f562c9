// VS Code's own gallery classes, set up as the editor sets them up for a company's registry.
import { bufferToStream, VSBuffer } from '@codingame/monaco-vscode-api/vscode/vs/base/common/buffer';
import { CancellationToken } from '@codingame/monaco-vscode-api/vscode/vs/base/common/cancellation';
import { Event } from '@codingame/monaco-vscode-api/vscode/vs/base/common/event';
import { AbstractCommonMcpManagementService } from '@codingame/monaco-vscode-api/vscode/vs/platform/mcp/common/mcpManagementService';
import { McpGalleryService } from '@codingame/monaco-vscode-mcp-service-override/vscode/vs/platform/mcp/common/mcpGalleryService';
import { WorkbenchMcpGalleryManifestService } from '@codingame/monaco-vscode-mcp-service-override/vscode/vs/workbench/services/mcp/browser/mcpGalleryManifestService';

const installer = new AbstractCommonMcpManagementService();

/** What VS Code writes for each source that it can install of a gallery's server. Its button takes the first. */
export function installsOf({ configuration }) {
  const { remotes = [], packages = [] } = configuration;
  const kinds = new Set([...remotes.map(() => 'remote'), ...packages.map(({ registryType }) => registryType)]);
  return [...kinds].map((kind) => {
    const { config, inputs } = installer.getMcpServerConfigurationFromManifest(
      configuration,
      kind,
    ).mcpServerConfiguration;
    return { ...config, inputs, line: config.command && [config.command, ...(config.args ?? [])] };
  });
}

export function galleryAt(serviceUrl, headers = {}) {
  const answers = [];
  const requests = {
    async request({ type, url }) {
      const response = await fetch(url, { method: type, headers, redirect: 'manual' });
      answers.push({ path: url.slice(new URL(url).origin.length), status: response.status });
      return {
        res: { statusCode: response.status, headers: Object.fromEntries(response.headers) },
        stream: bufferToStream(VSBuffer.fromString(await response.text())),
      };
    },
  };
  const log = { trace() {}, info() {}, error: console.error };
  const settings = { getValue: () => ({ serviceUrl }), onDidChangeConfiguration: Event.None };
  const manifest = new WorkbenchMcpGalleryManifestService({}, { getConnection: () => null }, requests, log, settings);
  const gallery = new McpGalleryService(requests, undefined, log, manifest);
  return {
    answers,
    lookUp: (...names) => gallery.getMcpServersFromGallery(names.map((name) => ({ name }))),
    /** The servers on each page, as the user scrolls to the end. */
    async pages(text?) {
      const pager = await gallery.query({ text });
      const pages = [pager.firstPage];
      while (pages.at(-1).hasMore) pages.push(await pager.getNextPage(CancellationToken.None));
      return pages.map(({ items }) => items);
    },
  };
}
