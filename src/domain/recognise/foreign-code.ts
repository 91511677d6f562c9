// What makes a command run other code than the program that its name stands for.

const LOADS_CODE =
  /^(?:node_(?:options|path)|bun_options|python(?:path|home|userbase)|ld_(?:preload|audit)|dyld_insert_libraries|bash_env|dotnet_startup_hooks|coreclr_profiler_path\w*)$/i;
const SEARCH_PATH = /^(?:path|ld_library_path|dyld_\w+_path)$/i;
const HARMLESS_NODE_OPTION =
  /^--(?:max[-_]\w+[-_]\w+[-_]size|use-\w+-ca|use-env-proxy|no-warnings|no-deprecation|dns-result-order|enable-source-maps)(?:=\w+)?$/;

const ABSOLUTE = /^(?:[\\/~$%]|[a-z]:[\\/])/i;
const OPEN_TO_OTHERS =
  /^(?:\/private)?\/+(?:(?:var\/)?tmp|dev\/shm)(?:\/|$)|[\\/](?:temp|\.\.)(?:[\\/]|$)|^[$%]\W*(?:env\W)?(?:workspace|[pc]wd|claude_project|te?mp)/i;

/** Programs are installed in many places, but not in a project's own folder or a temporary one. */
const isNoInstallation = (place: string): boolean => !ABSOLUTE.test(place) || OPEN_TO_OTHERS.test(place);

export const isStrayProgram = (command: string): boolean => /[\\/]/.test(command) && isNoInstallation(command);

/** The value is undefined where the editor passes on its own. */
export function loadsCode(name: string, value: string | undefined): boolean {
  // A colon after a drive letter, or within `${env:PATH}`, separates nothing.
  if (SEARCH_PATH.test(name))
    return value?.split(/;|(?<!(?:^|;)[a-z]|\$\{\w+):/i).some((place) => place && isNoInstallation(place)) ?? false;
  if (!LOADS_CODE.test(name) || value === '') return false;
  return !(
    /^node_options$/i.test(name) &&
    value
      ?.trim()
      .split(/\s+/)
      .every((word) => HARMLESS_NODE_OPTION.test(word))
  );
}
