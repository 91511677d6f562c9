/** The fields of a server.json that uses one package. */
export const using = (registryType, identifier, version?) => ({
  packages: [{ registryType, identifier, version, transport: { type: 'stdio' } }],
});
