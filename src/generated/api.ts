// Generated from openapi/ by `npm run generate`. Do not edit.
export interface paths {
    "/v0.1/validate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Check a server.json without storing it */
        post: operations["validateDocument"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/publish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Publish a new version
         * @description A version that exists is refused with 400 and the code `duplicate_version`. At `/v0/publish`, which mcp-publisher calls, the code is `version_already_exists`.
         */
        post: operations["publish"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/servers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List approved versions, by name and then version */
        get: operations["listServers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/servers/{serverName}/versions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the versions of a server, newest first
         * @description Owners and reviewers also get the versions that are not approved.
         */
        get: operations["listVersions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/servers/{serverName}/versions/{version}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get one version, or `latest` */
        get: operations["getVersion"];
        /**
         * Edit a version
         * @description An approved version is served unchanged until its revision is approved. The answer shows the revision.
         */
        put: operations["editVersion"];
        post?: never;
        /** Set the status of a version to `deleted` */
        delete: operations["deleteVersion"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/servers/{serverName}/versions/{version}/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Set the status of a version */
        patch: operations["setVersionStatus"];
        trace?: never;
    };
    "/v0.1/servers/{serverName}/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /** Set the status of all versions at once */
        patch: operations["setServerStatus"];
        trace?: never;
    };
    "/v0.1/auth/github-at": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Exchange a Lookout key for a short-lived token
         * @description **The example needs a key of yours in the body.**
         *
         *     This is the route that `mcp-publisher login github --token` calls. GitHub is never contacted.
         */
        post: operations["exchangeKey"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/auth/oidc": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Exchange a token of any configured issuer for a short-lived token
         * @description **The example needs a token from one of `issuers`.**
         */
        post: operations["exchangeOidcToken"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/auth/github-oidc": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Exchange a GitHub Actions token for a short-lived token
         * @description **The example needs a token from GitHub Actions.**
         */
        post: operations["exchangeGitHubToken"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/observations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Report what one source of a version offers
         * @description The registry scans the report and compares it with what is approved. It approves nothing. An owner's report does
         *     not replace what the validator or a reviewer saw, while that waits for review.
         */
        post: operations["reportObservation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/reviews": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List what waits for a reviewer
         * @description Pending versions, pending revisions, drift and approvals due for renewal, by name and version. A publisher gets its own.
         */
        get: operations["listReviews"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/versions/{version}/review": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get all that a decision on one version, or on `latest`, rests on */
        get: operations["getReview"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/versions/{version}/trust": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Approve, reject or revoke a version
         * @description Where a revision waits, approval and rejection apply to it. Approval accepts what the version's sources show,
         *     less what is blocked. A source that a higher version is served from stays as it is. Only an admin approves what it wrote.
         */
        put: operations["setTrust"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/tools/{tool}/trust": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Approve or block one tool, or limit it to groups
         * @description Approval accepts the form that the latest version's sources show now. A block holds for every version.
         */
        put: operations["setToolTrust"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/prompts/{prompt}/trust": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Approve or block one prompt, or limit it to groups
         * @description Approval accepts the form that the latest version's sources show now. A block holds for every version.
         */
        put: operations["setPromptTrust"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/resource-templates/{template}/trust": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Approve or block one resource template, or limit it to groups
         * @description Approval accepts the form that the latest version's sources show now. A block holds for every version.
         */
        put: operations["setResourceTemplateTrust"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/access": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Set who may see a name */
        put: operations["setAccess"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/contact": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Say where the owner of a name is reached */
        put: operations["setContact"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/explain": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Tell why a server is missing from lists, or from a search */
        post: operations["explain"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/apply": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make the registry match a batch of entries
         * @description Each entry goes in whole or is refused on its own, with the caller's rights. One that matches already writes no event.
         */
        post: operations["applyEntries"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/move": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Move a name into another team's namespace
         * @description The new name gets the latest version with its approvals, access and decisions on tools. The old one stays served,
         *     and is deprecated with the new one as its successor.
         */
        post: operations["moveServer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/deprecation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Deprecate every version of a name, and name its successor */
        put: operations["deprecate"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/hold": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Take a whole name out of service, or put it back
         * @description An owner can place a hold. Only a reviewer lifts or softens one. A name has one hold for each cause, and a
         *     request lifts one of them, so the answer's `status` tells whether the name is served again.
         */
        put: operations["setHold"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/package-blocks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the blocked packages */
        get: operations["listPackageBlocks"];
        put?: never;
        /**
         * Block a package
         * @description No version that uses it is served from then on, whenever it is published. The same block again takes a new
         *     reason if it has one, and confirms one that is marked `misread`.
         */
        post: operations["blockPackage"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/package-blocks/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a block with what it covers now */
        get: operations["getPackageBlock"];
        put?: never;
        post?: never;
        /** Lift a block on a package */
        delete: operations["liftPackageBlock"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/synopsis": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Give a mirrored name a synopsis
         * @description **The example needs a server that is mirrored from an upstream.**
         *
         *     It applies to every version, future ones too. A version with other remotes then waits for review.
         */
        put: operations["attachSynopsis"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The same search, with flat parameters
         * @description Repeat a parameter, or use commas, to give a list. An unknown parameter or an empty filter is refused.
         */
        get: operations["searchByParameters"];
        put?: never;
        /** Find the servers that can serve a goal */
        post: operations["search"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/search/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Find the tools that can serve a goal
         * @description Among those that the caller may inspect, or that `gateway.allow` lets the caller call.
         */
        post: operations["searchTools"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/search/feedback": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Say that a server served a goal, so that later searches find it */
        post: operations["sendFeedback"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the synopsis of a server's latest version */
        get: operations["getSynopsis"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/discover": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get what it takes to ask for one narrow token and to check the live tools */
        get: operations["discover"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/memory/revalidate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Check remembered capabilities before they are used again */
        post: operations["revalidateMemory"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/wording": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Get the approved text of live tools, prompts and resource templates that differ from it only in wording
         * @description The answer holds only those whose shape the caller has sent, so it needs no inspector.
         */
        post: operations["getApprovedWording"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/allowlists/{product}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a product's managed list of what is served to the caller */
        get: operations["getAllowList"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/allowlists/{product}/report": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get that list, and what was left out of it */
        get: operations["getAllowListReport"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/collections/{collectionId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a collection */
        get: operations["getCollection"];
        /** Create or change a collection */
        put: operations["putCollection"];
        post?: never;
        /** Delete a collection */
        delete: operations["deleteCollection"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/connections/{serverName}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Tell how you reach a server through the gateway
         * @description **The example needs the hosted gateway, with a rule of `gateway.allow` for this server.**
         */
        get: operations["getConnection"];
        /**
         * Store your own API key for a server, and whatever else its entry asks for
         * @description **The example needs the hosted gateway, with a rule of `gateway.allow` for this server.**
         */
        put: operations["putApiKey"];
        post?: never;
        /**
         * Delete your account at a server
         * @description **The example needs the hosted gateway, with a rule of `gateway.allow` for this server.**
         */
        delete: operations["deleteConnection"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/ways-in": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the hosted gateway's endpoint for all servers, or for a collection
         * @description **The example needs the hosted gateway.**
         */
        get: operations["getGatewayWayIn"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/connections/{serverName}/sign-in": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Begin to connect your account at a server by OAuth
         * @description **The example needs a server that signs people in by OAuth.**
         */
        post: operations["beginSignIn"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/sign-ins": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Finish a sign-in that you began
         * @description **The example needs the answer of a server's issuer.**
         */
        post: operations["finishSignIn"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/usage/calls": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the calls through the gateway, newest first */
        get: operations["listCalls"];
        put?: never;
        /**
         * Add the calls of a gateway on the caller's machine to the log
         * @description They are marked as the caller's own word. A call that is sent twice is logged once.
         */
        post: operations["reportCalls"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/rules/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get a call rule */
        get: operations["getRule"];
        /** Create or replace a call rule */
        put: operations["putRule"];
        post?: never;
        /** Delete a call rule */
        delete: operations["deleteRule"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/rule-tests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Judge a sample call
         * @description No server and no hook is asked, and nothing is stored.
         */
        post: operations["testRules"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/own-rules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Get the rules that apply to the caller at some servers
         * @description For a gateway that runs on the caller's machine.
         */
        post: operations["getOwnRules"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/seen": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tell what the caller has been given in the last hour */
        get: operations["getSeen"];
        put?: never;
        /** Note that the caller has been given data by a server */
        post: operations["noteSeen"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/confirmations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the calls that wait for the caller's answer, and the caller's own */
        get: operations["listConfirmations"];
        put?: never;
        /**
         * Use up the confirmations of a call, or ask for them
         * @description For a gateway that runs on the caller's machine.
         */
        post: operations["claimConfirmation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/confirmations/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get a call that needs a confirmation
         * @description **The example needs the id of a call that waits for a confirmation.**
         */
        get: operations["getConfirmation"];
        /**
         * Confirm or decline a call
         * @description **The example needs the id of a call that waits for a confirmation.**
         */
        put: operations["decideConfirmation"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/access-requests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ask to call a server through the hosted gateway
         * @description **The example needs a rule of `gateway.allow` with `onRequest`.**
         *
         *     It is a conflict while an earlier request for that server waits.
         */
        post: operations["requestAccess"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/access-requests/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Grant, decline or end a request for access
         * @description **The example needs the id of another person's request.**
         *
         *     The server's owner or a reviewer decides. Whoever asked can end it.
         */
        put: operations["decideAccessRequest"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the keys */
        get: operations["listKeys"];
        put?: never;
        /** Create a key */
        post: operations["createKey"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/keys/{id}/rotation": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give a key a new secret
         * @description The key keeps its id and rights. Its former secret works through the overlap, and any before that ends now.
         */
        post: operations["rotateKey"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/keys/{id}/trace": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Find what a key leaves behind, also once it is deleted */
        get: operations["traceKey"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/import": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Import a batch of entries
         * @description An entry is a server.json, an entry of the official API, an exported one, or `{packageBlock}` from an export. The
         *     body may have 16 MiB, for the sake of pins. Each entry succeeds or is refused on its own. A stored version's text is never overwritten. Of an export's decisions on what is stored already, those that
         *     narrow are applied, and each other one is an issue with the reference `not-applied`. An export of 0.2.0 or earlier
         *     has no package blocks, so each of its entries that uses a package gets the issue `no-blocks`.
         */
        post: operations["importEntries"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/signing-keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Replace the key that signs Lookout's tokens and assertions
         * @description **The example needs the hosted gateway.**
         */
        post: operations["rotateSigningKey"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/people": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the people who have signed in or sent a token, by name */
        get: operations["listPeople"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/people/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Show a person's clients, keys and accounts
         * @description **The example needs the id of a person who has signed in.**
         *
         *     Your own, or for an admin anyone's.
         */
        get: operations["getPerson"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/people/{id}/block": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /**
         * Block a person, and end their tokens, clients, keys, accounts and calls
         * @description **The example needs the id of a person who has signed in.**
         */
        put: operations["blockPerson"];
        post?: never;
        /**
         * Let a person sign in again. What the block ended stays ended
         * @description **The example needs the id of a person who has signed in.**
         */
        delete: operations["unblockPerson"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/people/{id}/clients/{clientId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * End a client's tokens, and the consent to it
         * @description **The example needs the id of a person who has signed in.**
         *
         *     Your own, or for an admin anyone's.
         */
        delete: operations["endClient"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/personal-keys": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Create a key that acts as you
         * @description **The example needs a person's sign-in in place of a key.**
         *
         *     It takes a token from Lookout's own sign-in. No key can make one.
         */
        post: operations["createPersonalKey"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/personal-keys/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Delete a key that you made for yourself, or that an admin made for you
         * @description **The example needs a person's sign-in and the id of their key.**
         */
        delete: operations["deletePersonalKey"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/search/learned": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count what search has learned, by server and by caller */
        get: operations["getLearned"];
        put?: never;
        post?: never;
        /** Forget what was learned of a server or from a caller */
        delete: operations["forgetLearned"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/keys/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /** Delete a key, every token exchanged for it, and what search has learned from it */
        delete: operations["deleteKey"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/access-requests": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the caller's own requests for access, and those for the servers that the caller looks after */
        get: operations["listAccessRequests"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/connectors": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List what to show of each server before login */
        get: operations["listConnectors"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/audit": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List who changed what, newest first */
        get: operations["listAudit"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/audit/reads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List who searched or read what, newest first
         * @description A caller's reads of the audit trail, the keys, people, usage, and others' goals and requests are each logged at most once a minute by a replica.
         */
        get: operations["listReads"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/collections": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the collections */
        get: operations["listCollections"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/collections/{collectionId}/v0.1/servers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a collection's approved versions
         * @description As `/v0.1/servers`. A change of the patterns counts as an update of each version, and brings tombstones for those that left.
         */
        get: operations["listCollectionServers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/collections/{collectionId}/v0.1/servers/{serverName}/versions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the versions of a server in a collection */
        get: operations["listCollectionVersions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/collections/{collectionId}/v0.1/servers/{serverName}/versions/{version}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get one version of a server in a collection */
        get: operations["getCollectionVersion"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/connections": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List your accounts at servers */
        get: operations["listConnections"];
        put?: never;
        post?: never;
        /** Delete all of your accounts at servers, or a leaver's */
        delete: operations["deleteConnections"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get the approved tool definitions
         * @description For inspectors, reviewers and the server's owners.
         */
        get: operations["getTools"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/tools": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the approved tool definitions of all servers */
        get: operations["listTools"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the last changes of a server's health */
        get: operations["getHealthHistory"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/validate": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Probe a server's remotes now */
        post: operations["probeServer"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/changes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Follow the catalogue as this caller sees it, in commit order
         * @description A version stands in the feed once, at its last change. Without a cursor the feed starts from the beginning.
         *     `nextCursor` is always given. 410 means "start again": the database was restored, or the caller's rights changed.
         */
        get: operations["listChanges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/sync": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ask for the upstreams to be mirrored now
         * @description An upstream's `syncing` in the status is true until it is done.
         */
        post: operations["sync"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/whoami": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tell who the caller is */
        get: operations["whoami"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tell whether the process is alive */
        get: operations["getHealth"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/ping": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Ping */
        get: operations["ping"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/version": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tell which build this is */
        get: operations["getBuild"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/status": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tell how the registry and its background work stand */
        get: operations["getStatus"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/reindex": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Ask for the search indexes to be rebuilt
         * @description Search goes on meanwhile. `search.rebuilding` in the status is true until it is done.
         */
        post: operations["reindex"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/diagnosis": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Check the deployment, and tell what to mend */
        get: operations["diagnose"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/backup": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get the whole database as of one moment, for `lookout restore` */
        get: operations["getBackup"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/ready": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Tell whether this replica should be sent requests
         * @description 503 while it starts, stops or cannot reach its database.
         */
        get: operations["getReadiness"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/metrics": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Get this replica's Prometheus metrics
         * @description LOOKOUT_METRICS_KEY opens this too.
         */
        get: operations["getMetrics"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/openapi.yaml": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get this document */
        get: operations["getApiDocument"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/.well-known/oauth-protected-resource": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tell where to get a token for the REST API (RFC 9728) */
        get: operations["getResourceMetadata"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/.well-known/oauth-protected-resource/mcp": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tell where to get a token for `/mcp` (RFC 9728) */
        get: operations["getMcpResourceMetadata"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/console": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Tell a browser how it can sign in */
        get: operations["getConsoleSettings"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the names that the caller looks after, served or not */
        get: operations["listNames"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/activity": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Wait until anything changes, served or not */
        get: operations["getActivity"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/withheld": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the versions that the caller looks after and that are not served */
        get: operations["listWithheld"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/rules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the call rules */
        get: operations["listRules"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/usage/rules": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count the calls that each rule has matched */
        get: operations["getRuleUsage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/search/unmet": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the goals that most often found nothing or only weak matches, grouped by meaning
         * @description Empty where `readLog.keepQueries` is off.
         */
        get: operations["listUnmetGoals"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/categories": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List the capability categories */
        get: operations["listCategories"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Export every version with its synopsis, trust, access and pins, and the package blocks */
        get: operations["exportEntries"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/usage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Count the calls through the gateway by server, tool, caller and day */
        get: operations["getUsage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/v0.1/x/internal.lookout/servers/{serverName}/ways-in": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get what the caller's editor should be given for a server */
        get: operations["getWaysIn"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/gallery/v0.1/servers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the servers as an editor's gallery should install them
         * @description As `/v0.1/servers`, but an entry has only those of its ways in that Copilot's allow list admits.
         */
        get: operations["listGalleryServers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/gallery/v0.1/servers/{serverName}/versions/{version}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get one version as the gallery lists it */
        get: operations["getGalleryVersion"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/gallery/collections/{collectionId}/v0.1/servers": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** List a collection's part of the gallery */
        get: operations["listCollectionGalleryServers"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/gallery/collections/{collectionId}/v0.1/servers/{serverName}/versions/{version}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Get one version as a collection's gallery lists it */
        get: operations["getCollectionGalleryVersion"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        Problem: {
            /** @description The same as `detail` */
            error: string;
            title: string;
            status: number;
            detail: string;
            code: components["schemas"]["ErrorCode"];
            issues?: components["schemas"]["Issue"][];
        };
        /** @enum {string} */
        ErrorCode: "bad_request" | "duplicate_version" | "version_already_exists" | "unauthenticated" | "forbidden" | "not_found" | "method_not_allowed" | "conflict" | "cursor_expired" | "too_large" | "unsupported_media_type" | "invalid" | "rate_limited" | "internal" | "unavailable";
        Issue: {
            /** @enum {string} */
            type: "json" | "schema" | "semantic" | "linter";
            /** @description Such as `packages[0].version`; empty for the whole document */
            path: string;
            message: string;
            /** @enum {string} */
            severity: "error" | "warning";
            /** @description The name of the rule */
            reference: string;
        };
        Page: {
            count: number;
            /** @description Left out on the last page */
            nextCursor?: string;
        };
        /** Format: date-time */
        Timestamp: string;
        Strings: string[];
        AccessReason: {
            reason: string;
        };
        /** @enum {string} */
        AccessRequestStatus: "waiting" | "granted" | "declined" | "ended";
        ServerAccessRequest: {
            id: number;
            serverId: string;
            caller: components["schemas"]["Actor"];
            reason: string;
            status: components["schemas"]["AccessRequestStatus"];
            requestedAt: components["schemas"]["Timestamp"];
            decidedBy?: components["schemas"]["Actor"];
            answer?: string;
            /** @description When a grant ends or ended */
            until?: components["schemas"]["Timestamp"];
        };
        AccessRequestPage: {
            requests: components["schemas"]["ServerAccessRequest"][];
            metadata: components["schemas"]["Page"];
        };
        AccessRequestDecision: {
            /** @enum {string} */
            status: "granted" | "declined" | "ended";
            /** @description For a grant: in 7 days unless given, and within a year */
            until?: components["schemas"]["Timestamp"];
            /** @description For whoever asked */
            answer?: string;
        };
        RevalidationRequest: {
            records: {
                serverId: string;
                capabilityVersion: string;
            }[];
        };
        Revalidation: {
            results: {
                serverId: string;
                /**
                 * @description Revoked, hidden and absent are all `gone`
                 * @enum {string}
                 */
                state: "valid" | "changed" | "gone";
                capabilityMemory?: components["schemas"]["MemoryPolicy"];
            }[];
        };
        Connector: {
            id: string;
            name: string;
            /** @description Built from the category list and never from a publisher's text */
            blurb: string;
            categories: components["schemas"]["Strings"];
            modes: components["schemas"]["IdentityMode"][];
        };
        ConnectorPage: {
            connectors: components["schemas"]["Connector"][];
            metadata: components["schemas"]["Page"];
        };
        /** @description What the tool `capability_search` at `/mcp` returns */
        CapabilityMatches: {
            fit?: components["schemas"]["Fit"];
            note?: string;
            steps?: {
                [key: string]: unknown;
            }[];
            matches: {
                fit?: components["schemas"]["Fit"];
                serverId: string;
                displayName: string;
                description: string;
                capabilityCategories?: components["schemas"]["Strings"];
                risk?: components["schemas"]["Risk"];
                productionApproved?: boolean;
                health?: components["schemas"]["HealthStatus"];
                deprecated?: boolean;
                detailsRestricted?: boolean;
            }[];
            /** @description False means that only keywords were compared, so other words may find more */
            semantic?: boolean;
            total?: number;
            facets?: components["schemas"]["Facets"];
        };
        CapabilityReference: {
            /** @description From a match, such as com.example/staff-operations */
            serverId: string;
        };
        /** @description What the tool `capability_describe` at `/mcp` returns */
        CapabilityDescription: {
            synopsis: components["schemas"]["Synopsis"];
            discovery?: components["schemas"]["Discovery"];
            /** @description One line a tool, for inspectors */
            tools?: string[];
        };
        /** @enum {string} */
        AllowListProduct: "copilot" | "claude-code" | "cursor" | "kiro";
        AllowList: {
            [key: string]: unknown;
        };
        AllowListReport: {
            list: components["schemas"]["AllowList"];
            leftOut: {
                name: string;
                version: string;
                source: string;
                reason: string;
                /** @description Whether the list has no other source of this version either */
                wholeVersion: boolean;
            }[];
        };
        ApplyRequest: {
            /** @description Names the files that manage these entries */
            set: string;
            /** @description Each an `AppliedEntry` */
            entries?: unknown[];
            /** @description Names whose versions in the set are to be deleted */
            remove?: string[];
            /** @description End the set's decisions on tools that an entry no longer lists */
            prune?: boolean;
            dryRun?: boolean;
        };
        /** @description What is left out stays as it is */
        AppliedEntry: {
            $schema?: string;
            server: {
                [key: string]: unknown;
            };
            access?: components["schemas"]["Access"];
            contact?: string;
            tools?: components["schemas"]["AppliedDecisions"];
            prompts?: components["schemas"]["AppliedDecisions"];
            resourceTemplates?: components["schemas"]["AppliedDecisions"];
        };
        /** @description By name */
        AppliedDecisions: {
            [key: string]: {
                /** @enum {string} */
                status: "approved" | "blocked";
                groups?: components["schemas"]["Labels"];
                reason?: string;
                /** @description Of the definition to approve. Without it, no definition is. */
                digest?: string;
            };
        };
        ApplyResult: {
            /** @enum {string} */
            outcome: "changed" | "unchanged" | "refused";
            name?: string;
            version?: string;
            changes: components["schemas"]["Strings"];
            issues: components["schemas"]["Issue"][];
        };
        ApplyReport: {
            results: components["schemas"]["ApplyResult"][];
        };
        Actor: {
            id: string;
            name: string;
        };
        /** @enum {string} */
        EventType: "published" | "edited" | "approved" | "rejected" | "revoked" | "reopened" | "status" | "hold" | "access" | "offer" | "synopsis" | "observed" | "drift" | "health" | "key_created" | "key_deleted" | "key_rotated" | "signed_in" | "signed_out" | "rights" | "consent" | "person_block" | "signing_key" | "config" | "package_block" | "advisory" | "renewal" | "contact" | "moved" | "collection" | "connection" | "rule" | "confirmation_requested" | "confirmation" | "access_requested" | "access_decided" | "forgotten" | "backup" | "export";
        AuditEvent: {
            id: number;
            at: components["schemas"]["Timestamp"];
            type: components["schemas"]["EventType"];
            actor: components["schemas"]["Actor"];
            name?: string;
            version?: string;
            before?: unknown;
            after?: unknown;
        };
        AuditPage: {
            events: components["schemas"]["AuditEvent"][];
            metadata: components["schemas"]["Page"];
        };
        Read: {
            id: number;
            at: components["schemas"]["Timestamp"];
            /** @enum {string} */
            type: "search" | "discover" | "tools" | "export" | "feedback" | "audit" | "keys" | "people" | "usage" | "goals" | "requests";
            actor: components["schemas"]["Actor"];
            query?: string;
            servers: components["schemas"]["Strings"];
        };
        ReadPage: {
            reads: components["schemas"]["Read"][];
            metadata: components["schemas"]["Page"];
        };
        NamePatterns: string[];
        /** @description By a server's name, what its tools' names start with at the collection's gateway endpoint */
        CollectionPrefixes: {
            [key: string]: string;
        };
        /** @description By a server's name, the names or patterns of the only tools that the collection's gateway endpoint has of it */
        CollectionTools: {
            [key: string]: string[];
        };
        CollectionRequest: {
            title: components["schemas"]["Label"];
            include: components["schemas"]["NamePatterns"];
            exclude?: components["schemas"]["NamePatterns"];
            prefixes?: components["schemas"]["CollectionPrefixes"];
            tools?: components["schemas"]["CollectionTools"];
            /** @description Its gateway endpoint offers search in place of the list of its tools */
            search?: boolean;
            /** @description The set of files that manages it */
            set?: string;
        };
        /** @description Only reviewers get its patterns, which may name hidden servers */
        Collection: {
            id: string;
            title: string;
            /** @description The base URL of its official reads */
            url: string;
            /** @description The base URL to give an editor's gallery */
            galleryUrl?: string;
            include?: components["schemas"]["Strings"];
            exclude?: components["schemas"]["Strings"];
            prefixes?: components["schemas"]["CollectionPrefixes"];
            tools?: components["schemas"]["CollectionTools"];
            search?: boolean;
            set?: string;
        };
        CollectionList: {
            collections: components["schemas"]["Collection"][];
        };
        Confirmation: {
            id: string;
            /** @enum {string} */
            status: "waiting" | "confirmed" | "declined" | "used";
            caller: components["schemas"]["Actor"];
            serverId: string;
            method: string;
            /** @description Of the tool or the prompt. Empty for a resource */
            name: string;
            rules: {
                id: string;
                message?: string;
            }[];
            /** @description The groups that decide. Without them the caller does */
            by?: components["schemas"]["Strings"];
            requestedAt: components["schemas"]["Timestamp"];
            expiresAt: components["schemas"]["Timestamp"];
            decidedBy?: components["schemas"]["Actor"];
            arguments?: {
                [key: string]: unknown;
            };
            /** @description Why this credential cannot confirm it */
            whyNot?: string;
        };
        ConfirmationList: {
            confirmations: components["schemas"]["Confirmation"][];
        };
        ConfirmationDecision: {
            /** @enum {string} */
            status: "confirmed" | "declined";
        };
        ConfirmationClaim: {
            serverId: string;
            /** @enum {string} */
            method: "tools/call" | "prompts/get" | "resources/read";
            name: string;
            /** @description As JSON */
            arguments: string;
            rules: components["schemas"]["RuleId"][];
        };
        ConfirmationStanding: {
            /** @enum {string} */
            status: "confirmed" | "waiting" | "declined" | "impossible";
            /** @description What to tell the caller unless it is confirmed */
            message?: string;
        };
        Connection: {
            serverId: string;
            user: components["schemas"]["Actor"];
            /** @enum {string} */
            kind: "oauth" | "api_key";
            issuer?: string;
            scopes?: components["schemas"]["Strings"];
            connectedAt: components["schemas"]["Timestamp"];
            /** @description False where it is known to need connecting again */
            usable: boolean;
            /** @description Why it is not usable, where a setting could have kept it so */
            reason?: string;
            /**
             * @description Of an OAuth account that has just been deleted, whether its issuer has revoked its tokens
             * @enum {string}
             */
            revocation?: "revoked" | "not_offered" | "unconfirmed";
        };
        ConnectionList: {
            connections: components["schemas"]["Connection"][];
        };
        GatewayAccess: {
            serverId: string;
            url: string;
            /** @enum {string} */
            login: "none" | "shared" | "oauth" | "api_key";
            issuers?: components["schemas"]["Strings"];
            /** @description What you can give for this server. The operator gives the rest */
            inputs?: components["schemas"]["RemoteInput"][];
            /** @description Those that you have given, and that are no secret */
            values?: {
                [key: string]: string;
            };
            /** @description The names of the others that you have given */
            savedSecrets?: string[];
            /** @description Why the gateway cannot call this server for you as you are signed in */
            refusal?: string;
            connection?: components["schemas"]["Connection"];
        };
        RemoteInput: {
            name: string;
            /** @description The one that it goes in. Absent for a variable of the URL */
            header?: string;
            description?: string;
            isSecret: boolean;
            isRequired: boolean;
            default?: string;
            choices?: components["schemas"]["Strings"];
        };
        ApiKeyRequest: {
            /** @description For the first secret header */
            apiKey?: string;
            /** @description By name. They replace what you gave before, but a saved secret that you leave out stays while the URL does. An empty value clears it */
            inputs?: {
                [key: string]: string;
            };
        };
        SignInRequest: {
            /** @description From the link that the gateway gave */
            ticket?: string;
        };
        SignInPage: {
            url: string;
        };
        SignInAnswer: {
            /** @description The query with which the issuer sent the browser back */
            query: string;
        };
        /**
         * @description What a publisher says about a server. It goes in `_meta["internal.lookout/synopsis"]`, or under that key in the
         *     publisher-provided block. Letter case does not matter in the fixed lists, in categories or in regions.
         */
        DeclaredSynopsis: {
            summary?: string;
            owner?: components["schemas"]["Owner"];
            capabilityCategories?: components["schemas"]["Labels"];
            tags?: components["schemas"]["Labels"];
            exampleGoals?: string[];
            capabilities?: components["schemas"]["Capability"][];
            tools?: components["schemas"]["Tool"][];
            authorisation?: components["schemas"]["Authorisation"];
            dataHandling?: components["schemas"]["DataHandling"];
            environments?: components["schemas"]["Labels"];
            /** @enum {string} */
            volatility?: "stable" | "active" | "experimental";
            /** Format: uri */
            documentationUrl?: string;
        };
        Label: string;
        Labels: components["schemas"]["Label"][];
        Owner: {
            domain?: components["schemas"]["Label"];
            team?: components["schemas"]["Label"];
        };
        Capability: {
            id: components["schemas"]["Label"];
            description?: string;
            /** @enum {string} */
            operationType?: "read" | "write" | "delete" | "admin";
            risk?: components["schemas"]["Risk"];
            scopes?: components["schemas"]["Labels"];
        };
        /** @enum {string} */
        Risk: "low" | "medium" | "high";
        /** @enum {string} */
        Classification: "public" | "internal" | "confidential" | "restricted";
        /** @enum {string} */
        IdentityMode: "none" | "api_key" | "delegated_user" | "workload";
        Authorisation: {
            supportedModes?: components["schemas"]["IdentityMode"][];
        };
        DataHandling: {
            classification?: components["schemas"]["Classification"];
            residency?: components["schemas"]["Labels"];
            containsPersonalData?: boolean;
        };
        /** @description An MCP tool definition */
        Tool: {
            name: string;
            title?: string;
            description?: string;
            inputSchema?: {
                [key: string]: unknown;
            };
            outputSchema?: {
                [key: string]: unknown;
            };
            annotations?: {
                [key: string]: unknown;
            };
        } & {
            [key: string]: unknown;
        };
        Category: {
            id: string;
            label: string;
            blurb: string;
        };
        /**
         * @description `cache` is the last probe, `server` a probe made for this request, `config` the document alone
         * @enum {string}
         */
        DiscoverySource: "cache" | "server" | "config";
        Discovery: {
            serverId: string;
            source: components["schemas"]["DiscoverySource"];
            remotes: components["schemas"]["DiscoveredRemote"][];
            packages?: components["schemas"]["DiscoveredPackage"][];
            capabilityMemory: components["schemas"]["MemoryPolicy"];
        };
        /** @description What is approved for this caller at one remote or package */
        DiscoveredSource: {
            /** @description A remote's URL, or a package URL such as `pkg:npm/payroll@1.0.2` */
            url: string;
            supportedVersions?: components["schemas"]["Strings"];
            capabilities?: {
                [key: string]: unknown;
            };
            instructions?: string;
            authorisation?: components["schemas"]["ProtectedResource"];
            /**
             * @description For each approved tool, `sha256:` and the hexadecimal SHA-256 of the RFC 8785 form of its `name`, `title`,
             *     `description`, `inputSchema`, `outputSchema` and `annotations`, as far as it has them. A tool whose schemas
             *     can be written in another order also has the digest of its normal form.
             */
            toolDigests: string[];
            promptDigests?: components["schemas"]["Strings"];
            resourceTemplateDigests?: components["schemas"]["Strings"];
            /** @description Of `[kind, name]` for each offer that is blocked, or limited to groups that the caller is not in */
            withheldNameDigests?: components["schemas"]["Strings"];
            /** @description The URIs of each such resource template, whether or not the server still lists it */
            withheldUriPatterns?: components["schemas"]["UriPattern"][];
            /** @description The approved part of `_meta`, for each offer that has one. `toolDigests` do not cover it */
            offerMeta?: components["schemas"]["OfferMeta"][];
            /** @description Announce no extension to the server, which would then show an approved tool in an unapproved shape */
            withoutExtensions?: boolean;
        };
        OfferMeta: {
            /** @description Of the offer without its wording */
            shapeDigest: string;
            /** @description Of the approved keys of its `_meta`, with `ui.visibility` sorted */
            digest: string;
            /** @description What to use where the live `_meta` has no approved digest. The last for a shape counts */
            meta?: {
                [key: string]: unknown;
            };
        };
        /** @description The parts of a URI template between its variables, each in its plain form and told by its SHA-256 */
        UriPattern: {
            length: number;
            digest: string;
        }[];
        DiscoveredRemote: components["schemas"]["DiscoveredSource"] & {
            /** @enum {string} */
            type: "streamable-http" | "sse";
            health: components["schemas"]["Health"];
            /** @description As the entry declares them */
            headers?: components["schemas"]["NamedInputs"];
            /** @description Of the URL */
            variables?: components["schemas"]["InputVariables"];
        };
        DiscoveredPackage: components["schemas"]["DiscoveredSource"] & {
            registryType: string;
            identifier: string;
            version?: string;
            /** @description False where its tools are only declared */
            seen: boolean;
        };
        MemoryPolicy: {
            capabilityVersion: string;
            issuedAt: components["schemas"]["Timestamp"];
            maxAgeSeconds: number;
            inactivityTimeoutSeconds: number;
            revalidationRequired: boolean;
            revalidationUri: string;
            binding: {
                tenant?: string;
                workload: string;
                user?: string;
            };
            /** @constant */
            usage: "server_ranking";
            deleteOn: ("capability_version_changed" | "server_trust_revoked" | "identity_binding_changed")[];
        };
        ServerTools: {
            serverId: string;
            source: components["schemas"]["DiscoverySource"];
            tools: components["schemas"]["Tool"][];
            prompts?: components["schemas"]["Offer"][];
            resourceTemplates?: components["schemas"]["Offer"][];
            /** @description The names of the tools that are declared, and were not seen at any source */
            declaredOnly?: components["schemas"]["Strings"];
        };
        ToolPage: {
            servers: components["schemas"]["ServerTools"][];
            metadata: components["schemas"]["Page"];
        };
        HealthHistory: {
            serverId: string;
            history: {
                at: components["schemas"]["Timestamp"];
                status: components["schemas"]["HealthStatus"];
            }[];
            /** @description Each remote as it is now. Absent for a caller who is given the gateway's URL in their place */
            remotes?: {
                url: string;
                status: components["schemas"]["HealthStatus"];
            }[];
        };
        ProbeReport: {
            serverId: string;
            health: components["schemas"]["Health"];
            hold?: components["schemas"]["Hold"];
            holds?: components["schemas"]["Holds"];
            remotes: components["schemas"]["RemoteReport"][];
        };
        FeedItem: {
            /** @enum {string} */
            type: "upsert" | "remove";
            name: string;
            version: string;
            at: components["schemas"]["Timestamp"];
        };
        ChangePage: {
            changes: components["schemas"]["FeedItem"][];
            metadata: {
                count: number;
                nextCursor: string;
            };
        };
        SyncReport: {
            added: number;
            updated: number;
            unchanged: number;
            refused: number;
            /** @description Versions that had vanished without a tombstone. Absent if none */
            removed?: number;
            /** @description The first few refusals */
            problems: string[];
        };
        UpstreamStatus: {
            name: string;
            syncing: boolean;
            lastSuccessAt?: components["schemas"]["Timestamp"];
            lastFullReadAt?: components["schemas"]["Timestamp"];
            nextSyncAt?: components["schemas"]["Timestamp"];
            /** @description Why the last sync did not finish */
            error?: string;
            lastSync?: components["schemas"]["SyncReport"];
        };
        WebhookStatus: {
            name: string;
            /** @description Events not delivered yet */
            pending: number;
            /** @description In a row */
            failures: number;
            lastDeliveredAt?: components["schemas"]["Timestamp"];
            error?: string;
        };
        Whoami: components["schemas"]["Identity"] & {
            /** @description The registry's own address */
            publicUrl?: string;
            /** @description The template of the URL that readers get in place of each remote */
            gatewayUrl?: string;
        };
        /** @enum {string} */
        Role: "reader" | "inspector" | "publisher" | "reviewer" | "admin";
        KeyRequest: {
            name: components["schemas"]["Label"];
            roles: components["schemas"]["Role"][];
            /** @description `com.example` covers `com.example/…` and `com.example.team/…` */
            namespaces?: string[];
            groups?: components["schemas"]["Labels"];
            tenant?: components["schemas"]["Label"];
            autoApprove?: boolean;
            expiresAt?: components["schemas"]["Timestamp"];
            /** @description The id of whom it is for. Blocking them deletes it */
            person?: string;
        };
        Key: {
            id: string;
            name: string;
            roles: components["schemas"]["Role"][];
            namespaces: components["schemas"]["Strings"];
            groups: components["schemas"]["Strings"];
            tenant?: string;
            autoApprove: boolean;
            createdAt: components["schemas"]["Timestamp"];
            expiresAt?: components["schemas"]["Timestamp"];
            /** @description Release 0.1.0 did not record it */
            createdBy?: components["schemas"]["Actor"];
            /** @description To the minute */
            lastUsedAt?: components["schemas"]["Timestamp"];
            /** @description Whom it is for */
            person?: components["schemas"]["Actor"];
            /** @description It acts as its person, with the groups, tenant and namespaces that they have now, and no role that they lack */
            personal?: boolean;
            /** @description The only ones that it may call */
            servers?: components["schemas"]["Strings"];
            formerSecretExpiresAt?: components["schemas"]["Timestamp"];
        };
        KeyRotation: {
            /** @description A day unless given */
            overlapSeconds?: number;
            expiresAt?: components["schemas"]["Timestamp"];
        };
        NewKey: components["schemas"]["Key"] & {
            key: string;
        };
        KeyTrace: {
            /** @description Absent where the id is no key's */
            key?: components["schemas"]["Key"];
            deleted?: {
                at: components["schemas"]["Timestamp"];
                by: components["schemas"]["Actor"];
            };
            /** @description The person who has this id, or as whom this personal key acts. The logs and the feedback are under theirs */
            person?: components["schemas"]["Actor"];
            /** @description The present keys whose secret its holder was shown, directly or by way of other keys */
            outliving: {
                key: components["schemas"]["Key"];
                /** @enum {string} */
                how: "made" | "rotated";
                by: components["schemas"]["Actor"];
            }[];
            /** @description Such keys that have been deleted since. What they did remains */
            deletedKeys: components["schemas"]["Actor"][];
            /** @description Its feedback that steers searches now */
            learned: {
                serverId: string;
                tool?: string;
                goal?: string;
            }[];
        };
        KeyList: {
            keys: components["schemas"]["Key"][];
        };
        Identity: {
            /** @description A key's id, or a token's issuer and subject. The audit trail names actors by it. */
            id: string;
            name: string;
            roles: components["schemas"]["Role"][];
            namespaces: components["schemas"]["Strings"];
            groups: components["schemas"]["Strings"];
            tenant?: string;
            workload: string;
            /** @description The subject of a delegated token */
            user?: string;
            autoApprove: boolean;
            /** @description True where the token's scopes allow no writing */
            readOnly?: boolean;
            email?: string;
            /**
             * @description How a person is known. Absent for an admin's keys
             * @enum {string}
             */
            credential?: "sign_in" | "personal_key" | "issuer_token";
            /** @description The only ones that a personal key may call */
            servers?: components["schemas"]["Strings"];
        };
        Feedback: {
            query: string;
            serverId: string;
            /** @description The name of its tool that served the goal */
            tool?: string;
        };
        Learned: {
            on: boolean;
            /** @description False where no goal's text is kept, here or in the log of reads */
            keepsGoals: boolean;
            counts: {
                goals: number;
                servers: number;
                callers: number;
            };
            servers: {
                serverId: string;
                goals: number;
            }[];
            callers: {
                caller: components["schemas"]["Actor"];
                goals: number;
                /** @description From 1 down to 0, as its feedback proves implausible */
                weight: number;
            }[];
        };
        Forgotten: {
            forgotten: number;
        };
        ObservationReport: {
            /** @description The highest that is not deleted unless given */
            version?: string;
            /** @description A remote's URL, or a package's identifier or URL */
            source?: string;
            /** @description What was started, if that is known. It must be one of the version's packages. */
            package?: {
                registryType: string;
                identifier: string;
                version?: string;
            };
            observation: components["schemas"]["Observation"];
            /**
             * @description The source was read with somebody's own account. Once approved, its offers go only to those whom the server
             *     shows the same, and are in no search. Its instructions are not stored.
             */
            personal?: boolean;
        };
        ReportResult: {
            serverId: string;
            version: string;
            /** @description Whether it differs from the source's last observation */
            changed: boolean;
            waitsForReview: boolean;
            source: components["schemas"]["RemoteReport"];
        };
        /** @description What one source was seen to offer. A field that the server did not show is left out. */
        Observation: {
            supportedVersions?: components["schemas"]["Strings"];
            capabilities?: {
                [key: string]: unknown;
            };
            instructions?: string;
            tools?: components["schemas"]["Tool"][];
            prompts?: components["schemas"]["Offer"][];
            resourceTemplates?: components["schemas"]["Offer"][];
            authorisation?: components["schemas"]["ProtectedResource"];
        };
        /** @description From the RFC 9728 metadata of a server that answers 401 */
        ProtectedResource: {
            resource?: string;
            issuers: components["schemas"]["Strings"];
            scopes: components["schemas"]["Strings"];
        };
        /** @description Text that may be meant to steer a model */
        Finding: {
            /** @description A hash of the rule, the path and the whole text, so it changes with the text */
            id: string;
            rule: string;
            /** @enum {string} */
            certainty: "sure" | "doubtful";
            path: string;
            excerpt: string;
        };
        /** @enum {string} */
        OfferKind: "tools" | "prompts" | "resourceTemplates";
        /** @description A prompt or a resource template, as MCP defines it */
        Offer: {
            name: string;
            title?: string;
            description?: string;
        } & {
            [key: string]: unknown;
        };
        Offers: {
            tools?: components["schemas"]["Tool"][];
            prompts?: components["schemas"]["Offer"][];
            resourceTemplates?: components["schemas"]["Offer"][];
        };
        OfferNames: {
            tools?: string[];
            prompts?: string[];
            resourceTemplates?: string[];
        };
        OfferDecision: {
            /** @enum {string} */
            status: "approved" | "blocked";
            /** @description Only their members find or call it. Left out, the present limit stays. An empty list ends it. */
            groups?: components["schemas"]["Labels"];
            /**
             * @description The review's digest, that of the offer in the review, or the `sha256:` digest of the definition that is shown.
             *     The answer is 409 if what it names has moved. An approval that would accept a finding needs one of the first two.
             */
            digest?: string;
            reason?: string;
        };
        OfferReview: {
            kind: components["schemas"]["OfferKind"];
            name: string;
            /**
             * @description `approved` means in some form. The live one may still have drifted.
             * @enum {string}
             */
            status: "approved" | "blocked" | "undecided";
            /** @description False where it is only declared, or is no longer shown */
            seen: boolean;
            drift: components["schemas"]["DriftGrade"];
            /** @description What the scan found in it, and approving or unblocking it would accept */
            findings?: components["schemas"]["Finding"][];
            /** @description True where only people's own accounts were shown it, so that no list or search has it */
            personal?: boolean;
            groups?: components["schemas"]["Strings"];
            reason?: string;
            decidedBy?: string;
            decidedAt?: components["schemas"]["Timestamp"];
            digest: string;
        };
        WordingRequest: {
            /** @description Of a remote or a package in the discovery */
            url: string;
            /** @description Of each definition without its titles and descriptions. The client library computes them. */
            shapeDigests: string[];
        };
        Entry: {
            server: components["schemas"]["ServerJson"];
            _meta: {
                "io.modelcontextprotocol.registry/official": components["schemas"]["OfficialMeta"];
                "internal.lookout/synopsis"?: components["schemas"]["Synopsis"];
            };
        };
        /** @description A tombstone has only `status` and `isLatest` */
        OfficialMeta: {
            status: components["schemas"]["Status"];
            statusMessage?: string;
            statusChangedAt?: components["schemas"]["Timestamp"];
            publishedAt?: components["schemas"]["Timestamp"];
            updatedAt?: components["schemas"]["Timestamp"];
            isLatest: boolean;
        };
        /** @enum {string} */
        Status: "active" | "deprecated" | "deleted";
        EntryPage: {
            servers: components["schemas"]["Entry"][];
            metadata: components["schemas"]["Page"];
        };
        StatusChange: {
            status: components["schemas"]["Status"];
            statusMessage?: string;
        };
        StatusChangeResult: {
            updatedCount: number;
            servers: components["schemas"]["Entry"][];
        };
        Validation: {
            valid: boolean;
            issues: components["schemas"]["Issue"][];
        };
        KeyExchange: {
            /** @description A Lookout key */
            github_token: string;
        };
        RegistryToken: {
            registry_token: string;
            /** @description Unix seconds */
            expires_at: number;
        };
        Liveness: {
            /** @constant */
            status: "ok";
        };
        Pong: {
            pong: boolean;
        };
        Build: {
            version: string;
            git_commit: string;
            build_time: string;
        };
        TokenExchange: {
            oidc_token: string;
        };
        Readiness: {
            /** @enum {string} */
            status: "ready";
        };
        Diagnosis: {
            checks: components["schemas"]["Check"][];
        };
        Check: {
            subject: string;
            /** @enum {string} */
            result: "ok" | "warning" | "failure";
            finding: string;
            remedy?: string;
        };
        ConsoleSettings: {
            /** @description Whether there is an anonymous view */
            anonymous: boolean;
            /** @description Present where the hosted gateway is on */
            gateway?: components["schemas"]["GatewayEntrance"];
            /** @description Present where Lookout signs people in */
            login?: {
                /** @description Lookout's own, which is its public URL */
                issuer: string;
            };
            oidc?: {
                issuer: string;
                clientId: string;
                scope: string;
                parameters: {
                    [key: string]: string;
                };
            };
        };
        /** @description Of this replica's config file */
        ConfigStatus: {
            /** Format: date-time */
            loadedAt: string;
            /** @description Why the file on disk is refused. The earlier settings are in force */
            error?: string;
            /** @description The other replicas that refuse their file */
            refusedAt?: components["schemas"]["Strings"];
            /** @description The changed settings that keep their earlier value until a restart */
            needsRestart: string[];
        };
        RegistryStatus: {
            upstreams: components["schemas"]["UpstreamStatus"][];
            webhooks: components["schemas"]["WebhookStatus"][];
            config?: components["schemas"]["ConfigStatus"];
            /** @description How many replicas do background work */
            jobsReplicas?: number;
            collector?: components["schemas"]["CollectorStatus"];
            setAside?: components["schemas"]["SetAside"][];
            misreadBlocks?: components["schemas"]["PackageBlock"][];
            /** @description The background jobs whose last round failed, on any replica */
            failingJobs?: {
                job: string;
                error: string;
                /** @description Its host and process, unless it is the one that answers */
                replica?: string;
            }[];
            database: {
                /** @enum {string} */
                kind: "postgresql" | "embedded";
                servers: number;
                versions: number;
                awaitingReview: number;
            };
            search: {
                engine: components["schemas"]["SearchEngine"];
                semantic: boolean;
                /** @description Changes that search does not show yet, and documents that wait for their vectors */
                pending: number;
                embeddings: {
                    model?: string;
                    pending: number;
                    /** @description Why a model that is set is not in use */
                    error?: string;
                };
                rebuilding: boolean;
                /** @description Why Meilisearch is not in use */
                error?: string;
            };
            validator: {
                remotes: number;
                /** @description Remotes whose probe is due or under way */
                due: number;
                health: {
                    [key: string]: number;
                };
            };
        };
        CollectorStatus: {
            /** @description Events and calls not delivered yet. Calls are counted up to a million */
            pending: number;
            /** @description In a row */
            failures: number;
            lastDeliveredAt?: components["schemas"]["Timestamp"];
            error?: string;
            /** @description After a failure */
            retryAt?: components["schemas"]["Timestamp"];
        };
        /** @description What a queue could not handle, and has passed over */
        SetAside: {
            queue: string;
            count: number;
            /** @description The last 100 */
            items: {
                item: string;
                reason: string;
                at: components["schemas"]["Timestamp"];
            }[];
        };
        ResourceMetadata: {
            resource: string;
            resource_name?: string;
            authorization_servers?: components["schemas"]["Strings"];
            scopes_supported?: components["schemas"]["Strings"];
            bearer_methods_supported?: components["schemas"]["Strings"];
        };
        Contact: {
            /** @description Left out to remove it */
            contact?: string;
        };
        Deprecation: {
            /** @description A name that is served to the caller */
            successor?: string;
            statusMessage?: string;
        };
        Move: {
            /** @description The new name */
            to: string;
        };
        Succession: {
            serverId: string;
            successor?: string;
        };
        PackageBlockRequest: {
            /** @enum {string} */
            registryType: "npm" | "pypi" | "nuget" | "oci" | "mcpb" | "cargo";
            identifier: string;
            /** @description Versions, spans or intervals, such as `1.4.0, 1.4.1` or `>=1.4.0, <1.4.3`. All unless given. What is unclear is a 422. */
            versions?: string;
            reason?: string;
        };
        PackageBlock: {
            id: string;
            registryType: string;
            identifier: string;
            /** @description As it was written */
            versions?: string;
            /** @description How `versions` is read: alternatives joined by `or`, or `*` for all */
            readAs?: string;
            /** @description Where an earlier Lookout read the range otherwise: what holds now, and what to do */
            misread?: string;
            reason?: string;
            by: string;
            at: components["schemas"]["Timestamp"];
        };
        PackageBlockList: {
            blocks: components["schemas"]["PackageBlock"][];
        };
        PackageBlockResult: {
            block: components["schemas"]["PackageBlock"];
            names: components["schemas"]["Strings"];
            /** @description Unless the block was lifted, the releases of the package that stored versions use, inside and outside it */
            releases?: {
                covered: components["schemas"]["Strings"];
                others: components["schemas"]["Strings"];
            };
        };
        /**
         * @description `none_known` only if the service answered for every package
         * @enum {string}
         */
        AdvisoryStatus: "found" | "none_known" | "not_checked";
        /** @description Present where an advisory service is configured and the version has packages */
        AdvisorySummary: {
            status: components["schemas"]["AdvisoryStatus"];
            ids: components["schemas"]["Strings"];
        };
        Advisory: {
            id: string;
            summary?: string;
            malicious: boolean;
        };
        /** @description What is known of one release of a package. Advisories that were found stay listed during an outage. */
        AdvisoryCheck: {
            package: string;
            status: components["schemas"]["AdvisoryStatus"];
            /** @description Why the last check gave no answer */
            reason?: string;
            /** @description True where the service cannot check such a package at all */
            lasting?: boolean;
            checkedAt?: components["schemas"]["Timestamp"];
            advisories: components["schemas"]["Advisory"][];
        };
        Person: {
            id: string;
            name: string;
            fullName?: string;
            email?: string;
            /** @description To the hour */
            lastSeenAt?: components["schemas"]["Timestamp"];
            block?: {
                reason: string;
                at: components["schemas"]["Timestamp"];
                by: components["schemas"]["Actor"];
            };
        };
        PeoplePage: {
            people: components["schemas"]["Person"][];
            metadata: components["schemas"]["Page"];
        };
        PersonDetails: components["schemas"]["Person"] & {
            /** @description By what the provider last said. Absent unless the person is signed in through Lookout */
            rights?: components["schemas"]["Identity"];
            clients: components["schemas"]["AllowedClient"][];
            keys: components["schemas"]["Key"][];
            connections: components["schemas"]["Connection"][];
        };
        PersonBlockRequest: {
            reason: string;
        };
        BlockedPerson: components["schemas"]["Person"] & {
            /** @description The accounts that were deleted */
            connections: components["schemas"]["Connection"][];
            ended: {
                clients: number;
                keys: number;
                connections: number;
            };
        };
        /**
         * @description `mcp` is for `/mcp` and the gateway's endpoints. The other two are for the REST API
         * @enum {string}
         */
        Permission: "mcp" | "read" | "write";
        AllowedClient: {
            id: string;
            /** @description What the client calls itself */
            name: string;
            permissions: components["schemas"]["Permission"][];
            /** @description Where its codes may go without another consent */
            redirects: components["schemas"]["Strings"];
            allowedAt: components["schemas"]["Timestamp"];
            /** @description When it last got a token */
            lastUsedAt?: components["schemas"]["Timestamp"];
        };
        PersonalKeyRequest: {
            name: components["schemas"]["Label"];
            /** @description Some of your own. All of them unless given, or `reader` with `servers` */
            roles?: components["schemas"]["Role"][];
            /** @description Names or patterns. The key then calls only these, and changes nothing in the registry */
            servers?: string[];
            /** @description In 30 days unless given, and within 366 */
            expiresAt?: components["schemas"]["Timestamp"];
        };
        SigningKeyRotation: {
            /** @description For a leak: the new key signs at once, and all that the former ones signed is refused */
            revoke?: boolean;
        };
        SigningKey: {
            id: string;
            signsFrom: components["schemas"]["Timestamp"];
        };
        Activity: {
            position: number;
        };
        Decision: {
            by: components["schemas"]["Actor"];
            at: components["schemas"]["Timestamp"];
            outcome: string;
            reason?: string;
            /** @description By a rule, or by its author's right to skip the review */
            automatic?: boolean;
            /** @description True where only an edit was rejected, and the version stayed approved */
            ofEdit?: boolean;
        };
        TrustDecision: {
            status: components["schemas"]["TrustStatus"];
            /**
             * @description From the review. The answer is 409 if the document or an observation has moved, or another has decided. An
             *     approval that would accept a finding needs it.
             */
            digest?: string;
            block?: components["schemas"]["OfferNames"];
            /** @description Set in the same step, or not at all */
            access?: components["schemas"]["Access"];
            productionApproved?: boolean;
            reason?: string;
        };
        Hold: {
            /** @enum {string} */
            status: "suspended" | "revoked";
            reason: string;
        };
        /** @enum {string} */
        HoldCause: "person" | "advisory" | "finding" | "drift";
        /** @description Every hold on a name. The first is the one shown as `hold`. */
        Holds: {
            cause: components["schemas"]["HoldCause"];
            /** @enum {string} */
            status: "suspended" | "revoked";
            reason: string;
        }[];
        HoldRequest: {
            /** @enum {string} */
            status: "suspended" | "revoked" | "none";
            /** @description With `none`, the event has it as `before.liftedBecause` */
            reason?: string;
            /** @description For a reviewer, to soften or reword a person's hold. Otherwise the stricter status and both reasons stay. */
            replace?: boolean;
            /** @description With `none`, which hold to lift: the first unless given */
            cause?: components["schemas"]["HoldCause"];
            /** @description From a review or the list of names. The answer is 409 if this has changed since. */
            digest?: string;
        };
        HoldResult: {
            serverId: string;
            /** @enum {string} */
            status: "suspended" | "revoked" | "none";
            reason?: string;
            holds?: components["schemas"]["Holds"];
            digest?: string;
            sharedRemotes: components["schemas"]["SharedRemote"][];
        };
        SharedRemote: {
            url: string;
            names: components["schemas"]["Strings"];
        };
        Access: {
            /** @enum {string} */
            visibility: "public" | "organisation" | "restricted";
            groups?: components["schemas"]["Labels"];
            tenants?: components["schemas"]["Labels"];
            detailsRestricted?: boolean;
        };
        AccessRequest: {
            /** @enum {string} */
            visibility: "public" | "organisation" | "restricted";
            groups?: components["schemas"]["Labels"];
            tenants?: components["schemas"]["Labels"];
            detailsRestricted?: boolean;
            /** @description For the audit trail */
            reason?: string;
            /** @description From a review or the list of names. The answer is 409 if this has changed since. */
            digest?: string;
        };
        /** @description One difference. An added value has no `before`, a removed one no `after`. */
        Change: {
            path: string;
            before?: unknown;
            after?: unknown;
        };
        /** @description How a source differs from what is approved */
        Difference: {
            path: string;
            /** @enum {string} */
            grade: "minor" | "major";
            summary: string;
            offer?: {
                kind: components["schemas"]["OfferKind"];
                name: string;
            };
            before?: unknown;
            after?: unknown;
        };
        /** @description One source, which is a remote or a package */
        RemoteReport: {
            type: string;
            url: string;
            health: components["schemas"]["Health"];
            observation?: components["schemas"]["Observation"];
            /** @description Who saw the observation, unless the validator did */
            reported?: {
                by: string;
                at: components["schemas"]["Timestamp"];
            };
            pinned: boolean;
            /** @description False where the last look got no list of tools, as behind a 401. `drift` is then about what was seen before. */
            toolsSeen?: boolean;
            /** @description In a probe's report, the kinds that the server announced and failed to list. Their earlier lists are kept. */
            unlisted?: components["schemas"]["OfferKind"][];
            drift: components["schemas"]["DriftGrade"];
            differences: components["schemas"]["Difference"][];
            findings: components["schemas"]["Finding"][];
            /** @description The last changes in what the remote showed, oldest first */
            history: {
                at: components["schemas"]["Timestamp"];
                fingerprint: string;
                by?: string;
                changes: components["schemas"]["Strings"];
            }[];
        };
        Review: {
            /**
             * @description What waits. `settled` means nothing.
             * @enum {string}
             */
            kind: "version" | "revision" | "drift" | "renewal" | "settled";
            name: string;
            version: string;
            trust: components["schemas"]["TrustStatus"];
            reason?: string;
            submittedAt: components["schemas"]["Timestamp"];
            authors: components["schemas"]["Strings"];
            writtenBy?: components["schemas"]["Actor"][];
            status?: components["schemas"]["Status"];
            statusMessage?: string;
            successor?: string;
            /** @description True where an edit was rejected, and the approved text stands */
            editRejected?: boolean;
            /** @description The last one on this version. Not in lists */
            decision?: components["schemas"]["Decision"];
            accessDecision?: components["schemas"]["Decision"];
            /** @description For a waiting version, the highest revoked one, unless a higher one has been approved since */
            followsRevocation?: {
                version: string;
                reason?: string;
            };
            /** @description The text of that edit, and how it differs from the approved one. Not in lists */
            rejectedEdit?: {
                server: components["schemas"]["ServerJson"];
                synopsis?: components["schemas"]["DeclaredSynopsis"];
                changes: components["schemas"]["Change"][];
            };
            /** @description The rejected text that a waiting one follows, and what has changed since. A list leaves out `changes` */
            earlierRejection?: {
                version: string;
                decision: components["schemas"]["Decision"];
                changes?: components["schemas"]["Change"][];
            };
            upstream?: string;
            digest: string;
            server: components["schemas"]["ServerJson"];
            synopsis?: components["schemas"]["DeclaredSynopsis"];
            /** @description The approved version that `changes` compares with */
            baseVersion?: string;
            changes: components["schemas"]["Change"][];
            findings: components["schemas"]["Finding"][];
            remotes: components["schemas"]["RemoteReport"][];
            packages: components["schemas"]["RemoteReport"][];
            offers: components["schemas"]["OfferReview"][];
            holds: components["schemas"]["Holds"];
            /** @description Why it was not approved automatically */
            cautions: components["schemas"]["Strings"];
            sharedRemotes: components["schemas"]["SharedRemote"][];
            /** @description Why each approval rule did not apply */
            unmetRules?: components["schemas"]["Strings"];
            advisories?: components["schemas"]["AdvisoryCheck"][];
            /** @description On the text under review */
            block?: components["schemas"]["PackageBlock"];
            contact?: string;
            warnings: components["schemas"]["Strings"];
            access: components["schemas"]["Access"];
            hold?: components["schemas"]["Hold"];
            /** @description Whether this version is approved for production, or would be on approval */
            productionApproved: boolean;
        };
        ReviewPage: {
            reviews: components["schemas"]["Review"][];
            /** @description On all pages */
            total?: number;
            metadata: components["schemas"]["Page"];
        };
        NameState: {
            name: string;
            latestVersion?: string;
            versions?: number;
            /** @description How many of them wait for review */
            waiting?: number;
            /** @description The version that was published last, served or not */
            newest?: {
                version: string;
                trust: components["schemas"]["TrustStatus"];
                status: components["schemas"]["Status"];
                /** @enum {string} */
                edit?: "pending" | "rejected";
                reason?: string;
            };
            /** @description Of its versions that use a blocked package, the one that was published last */
            blocked?: {
                version: string;
                block: components["schemas"]["PackageBlock"];
            };
            /** @description Given where the list was asked for with `unchecked` */
            uncheckedRemotes?: {
                url: string;
                reason?: string;
            }[];
            /** @description Those whose last probe got no list of tools, with what that probe found. They may have drifted. */
            unseenRemotes?: {
                url: string;
                status: components["schemas"]["HealthStatus"];
            }[];
            failingRemotes?: {
                url: string;
                reason?: string;
            }[];
            upstream?: string;
            contact?: string;
            access: components["schemas"]["Access"];
            hold?: components["schemas"]["Hold"];
            health: components["schemas"]["Health"];
            drift: components["schemas"]["DriftGrade"];
            holds: components["schemas"]["Holds"];
            advisories?: components["schemas"]["AdvisorySummary"];
            /** @description For a change of its hold or access */
            digest: string;
        };
        NamePage: {
            names: components["schemas"]["NameState"][];
            metadata: components["schemas"]["Page"];
        };
        Explanation: {
            serverId: string;
            listed: boolean;
            /** @description Whether it passes every check */
            matches: boolean;
            checks: {
                check: string;
                passed: boolean;
                detail: string;
            }[];
        };
        RuleId: string;
        /** @enum {string} */
        RuleEffect: "deny" | "confirm" | "redact" | "warn" | "waive";
        /** @enum {string} */
        RuleMode: "enforce" | "report";
        /** @enum {string} */
        FoundKind: "secret" | "personal_data" | "instruction";
        RuleNames: components["schemas"]["Label"][];
        CallRuleRequest: {
            servers: components["schemas"]["NamePatterns"];
            /** @description Patterns. Without them it also covers prompts and resources */
            tools?: components["schemas"]["RuleNames"];
            /** @description Of the callers to whom it applies */
            groups?: components["schemas"]["RuleNames"];
            /** @enum {string} */
            on?: "call" | "result";
            /** @description A condition in CEL */
            when?: string;
            effect: components["schemas"]["RuleEffect"];
            /** @description The groups of which another person confirms */
            by?: components["schemas"]["RuleNames"];
            mode?: components["schemas"]["RuleMode"];
            message?: string;
            /** @description The set of files that manages it */
            set?: string;
        };
        CallRule: {
            id: string;
            servers: components["schemas"]["NamePatterns"];
            /** @description Patterns. Without them it also covers prompts and resources */
            tools?: components["schemas"]["RuleNames"];
            /** @description Of the callers to whom it applies */
            groups?: components["schemas"]["RuleNames"];
            /** @enum {string} */
            on: "call" | "result";
            /** @description A condition in CEL */
            when?: string;
            effect: components["schemas"]["RuleEffect"];
            /** @description The groups of which another person confirms */
            by?: components["schemas"]["RuleNames"];
            mode: components["schemas"]["RuleMode"];
            message?: string;
            /** @description The set of files that manages it */
            set?: string;
        };
        CallRuleList: {
            rules: components["schemas"]["CallRule"][];
        };
        RuleCaller: {
            id: string;
            email: string;
            groups: components["schemas"]["Strings"];
            tenant: string;
        };
        /** @description From its approved synopsis. A text that is not declared is empty */
        RuleServer: {
            name: string;
            risk: string;
            productionApproved: boolean;
            classification: string;
            residency: components["schemas"]["Strings"];
            containsPersonalData: boolean;
        };
        Seen: {
            servers: components["schemas"]["Strings"];
            classifications: components["schemas"]["Strings"];
            personalData: boolean;
            untrusted: boolean;
        };
        SeenNote: {
            serverId: string;
            untrusted: boolean;
        };
        RuleMatch: {
            rule: components["schemas"]["RuleId"];
            effect: components["schemas"]["RuleEffect"];
            mode: components["schemas"]["RuleMode"];
            /** @description Its condition could not be evaluated, which refuses the call */
            failed?: boolean;
        };
        /** @description What the rules made of a call. It holds no argument, result or found value */
        Judgement: {
            matches: components["schemas"]["RuleMatch"][];
            found: components["schemas"]["FoundKind"][];
            /** @description The parts that could not be looked into */
            uninspected: ("image" | "audio" | "binary")[];
        };
        RuleTest: {
            serverId: string;
            /** @description An approved tool of that server */
            tool: string;
            arguments?: {
                [key: string]: unknown;
            };
            /** @description A tool's result as MCP has it */
            result?: {
                [key: string]: unknown;
            };
            /** @description Yourself unless given */
            caller?: {
                id?: string;
                email?: string;
                groups?: components["schemas"]["Strings"];
                tenant?: string;
            };
            /** @description Nothing unless given */
            seen?: {
                servers?: components["schemas"]["Strings"];
                classifications?: components["schemas"]["Strings"];
                personalData?: boolean;
                untrusted?: boolean;
            };
            /** @description Rules to judge by as if they were saved */
            drafts?: {
                [key: string]: components["schemas"]["CallRuleRequest"];
            };
        };
        RuleTestResult: {
            /** @enum {string} */
            outcome: "allow" | "confirm" | "deny";
            /** @description The rules that refuse it or ask for a confirmation */
            decidedBy: components["schemas"]["Strings"];
            /** @description What a refused caller is told */
            message?: string;
            judgement: components["schemas"]["Judgement"];
            /** @description Why a rule's condition could not be evaluated */
            failures: {
                [key: string]: string;
            };
            /** @description As the server would get them */
            arguments?: {
                [key: string]: unknown;
            };
            /** @description As the caller would get it */
            result?: {
                [key: string]: unknown;
            };
        };
        RuleUsage: {
            since: components["schemas"]["Timestamp"];
            counts: {
                rule: string;
                effect: components["schemas"]["RuleEffect"];
                mode: components["schemas"]["RuleMode"];
                calls: number;
                /** @description Those at which its condition could not be evaluated */
                failed: number;
                lastAt: components["schemas"]["Timestamp"];
            }[];
        };
        OwnRulesRequest: {
            servers: string[];
        };
        OwnRules: {
            caller: components["schemas"]["RuleCaller"];
            servers: {
                server: components["schemas"]["RuleServer"];
                rules: components["schemas"]["CallRule"][];
            }[];
            follows: components["schemas"]["Following"];
        };
        /**
         * @description What must be noted of each result, because some rule reads it in `seen`
         * @enum {string}
         */
        Following: "nothing" | "servers" | "instructions";
        SearchRequest: {
            /** @description The goal, in plain words */
            query?: string;
            /** @description The goals of a task that you have split already */
            steps?: string[];
            /** @description A long query is split into steps unless this is false. If it is true, the answer shows them. */
            split?: boolean;
            /** @description Only the servers of this collection */
            collection?: string;
            /** @description Only the servers with these names */
            servers?: components["schemas"]["NamePatterns"];
            /** @description Only what the caller may call at the hosted gateway */
            callable?: boolean;
            capability?: {
                /** @description Ranks, as the query does */
                domain?: string;
                /** @description Filters: a capability's id equals it, or ends in a dot and it */
                action?: string;
            };
            constraints?: components["schemas"]["Constraints"];
            /** @default 5 */
            limit?: number;
            /** @description How many matches to pass over */
            offset?: number;
            /** @description The query is still being typed. Its last word may be cut short, and finding nothing is not an unmet goal. */
            draft?: boolean;
            /** @description Also count all matches by category, risk, residency, classification and health */
            facets?: boolean;
        };
        /** @description An entry that did not declare a field, or hides it from the caller, does not meet a constraint on it. */
        Constraints: {
            /** @description `production` also needs production approval */
            environment?: string;
            /** @description Every region that the entry declares must be among these */
            dataResidency?: string | components["schemas"]["Label"][];
            identityMode?: components["schemas"]["IdentityMode"];
            maxRisk?: components["schemas"]["Risk"];
            maxClassification?: components["schemas"]["Classification"];
            containsPersonalData?: boolean;
            /** @description At least one of these */
            categories?: components["schemas"]["Label"][];
            /** @description All of these */
            tags?: components["schemas"]["Label"][];
            /** @description One of these */
            health?: components["schemas"]["HealthStatus"][];
        };
        SearchResult: {
            fit: components["schemas"]["Fit"];
            steps?: components["schemas"]["SearchStep"][];
            generatedAt: components["schemas"]["Timestamp"];
            engine: components["schemas"]["SearchEngine"];
            semantic: boolean;
            matches: components["schemas"]["Match"][];
            /** @description With `facets`: how many matches there are. Up to 10,000 are found by a part of their name */
            total?: number;
            facets?: components["schemas"]["Facets"];
        };
        /**
         * @description `weak` means that it probably does not serve the goal
         * @enum {string}
         */
        Fit: "strong" | "weak";
        SearchStep: {
            query: string;
            fit: components["schemas"]["Fit"];
            matches: components["schemas"]["Match"][];
        };
        ToolSearchResult: {
            fit: components["schemas"]["Fit"];
            steps?: {
                query: string;
                fit: components["schemas"]["Fit"];
                matches: components["schemas"]["ToolMatch"][];
            }[];
            generatedAt: components["schemas"]["Timestamp"];
            semantic: boolean;
            matches: components["schemas"]["ToolMatch"][];
            /** @description With `facets`: how many matches there are */
            total?: number;
            facets?: components["schemas"]["Facets"];
        };
        ToolMatch: {
            serverId: string;
            /** @description As it is approved */
            tool: components["schemas"]["Offer"];
            score: number;
            fit: components["schemas"]["Fit"];
            /** @description Present only where its server is */
            deprecated?: boolean;
        };
        Facets: {
            category: components["schemas"]["FacetCounts"];
            risk: components["schemas"]["FacetCounts"];
            residency: components["schemas"]["FacetCounts"];
            classification: components["schemas"]["FacetCounts"];
            health: components["schemas"]["FacetCounts"];
        };
        FacetCounts: {
            [key: string]: number;
        };
        UnmetGoals: {
            /** @description Present where there are further goals */
            more?: boolean;
            goals: {
                query: string;
                count: number;
                callers: number;
                otherWordings?: components["schemas"]["Strings"];
                lastAskedAt: components["schemas"]["Timestamp"];
            }[];
        };
        /** @enum {string} */
        SearchEngine: "meilisearch" | "database";
        Match: components["schemas"]["Synopsis"] & {
            fit: components["schemas"]["Fit"];
            score: number;
            /** @description Present only where it is true */
            deprecated?: boolean;
            matchedTerms: components["schemas"]["Strings"];
        };
        /** @description One version of an MCP server, in the official registry's format */
        ServerJson: {
            /** Format: uri */
            $schema?: string;
            /** @description A namespace in reverse DNS order, a slash, and the server's own name */
            name: string;
            title?: string;
            description: string;
            version: string;
            /** Format: uri */
            websiteUrl?: string;
            repository?: components["schemas"]["ServerRepository"];
            icons?: components["schemas"]["ServerIcon"][];
            packages?: components["schemas"]["ServerPackage"][];
            remotes?: components["schemas"]["Remote"][];
            _meta?: {
                "io.modelcontextprotocol.registry/publisher-provided"?: {
                    [key: string]: unknown;
                };
            } & {
                [key: string]: unknown;
            };
        };
        /** @description Where the source is kept */
        ServerRepository: {
            /** Format: uri */
            url: string;
            /** @description The kind of host, such as `github` */
            source: string;
            id?: string;
            subfolder?: string;
        };
        ServerIcon: {
            /** Format: uri */
            src: string;
            /** @enum {string} */
            mimeType?: "image/png" | "image/jpeg" | "image/jpg" | "image/svg+xml" | "image/webp";
            sizes?: string[];
            /** @enum {string} */
            theme?: "light" | "dark";
        };
        /** @description An address at which the server already runs */
        Remote: {
            /** @enum {string} */
            type: "streamable-http" | "sse";
            url: components["schemas"]["EndpointUrl"];
            headers?: components["schemas"]["NamedInputs"];
            variables?: components["schemas"]["InputVariables"];
        };
        /** @description May hold `{variables}` */
        EndpointUrl: string;
        /** @description A way to install the server and run it locally */
        ServerPackage: {
            /** @description Such as `npm`, `pypi` or `oci` */
            registryType: string;
            /** Format: uri */
            registryBaseUrl?: string;
            identifier: string;
            version?: string;
            fileSha256?: string;
            runtimeHint?: string;
            transport: components["schemas"]["PackageTransport"];
            runtimeArguments?: components["schemas"]["PackageArgument"][];
            packageArguments?: components["schemas"]["PackageArgument"][];
            environmentVariables?: components["schemas"]["NamedInputs"];
        };
        /** @description How a client talks to the package once it runs. All but `stdio` need a `url`. */
        PackageTransport: {
            /** @enum {string} */
            type: "stdio" | "streamable-http" | "sse";
            url?: components["schemas"]["EndpointUrl"];
            headers?: components["schemas"]["NamedInputs"];
        };
        /** @description A named argument needs a `name`, and a positional one a `value` or a `valueHint` */
        PackageArgument: components["schemas"]["ServerInput"] & {
            /** @enum {string} */
            type: "positional" | "named";
            name?: string;
            valueHint?: string;
            isRepeated?: boolean;
            variables?: components["schemas"]["InputVariables"];
        };
        /** @description Headers or environment variables */
        NamedInputs: (components["schemas"]["ServerInput"] & {
            name: string;
            variables?: components["schemas"]["InputVariables"];
        })[];
        /** @description What fills each `{variable}`, by its name */
        InputVariables: {
            [key: string]: components["schemas"]["ServerInput"];
        };
        /** @description A setting that the publisher fixes or the user supplies */
        ServerInput: {
            description?: string;
            /** @enum {string} */
            format?: "string" | "number" | "boolean" | "filepath";
            isRequired?: boolean;
            isSecret?: boolean;
            value?: string;
            default?: string;
            placeholder?: string;
            choices?: string[];
        };
        /** @description A change that was made to an imported or mirrored document */
        Repair: {
            path: string;
            message: string;
        };
        /**
         * @description What a reader is told about a server. What was not declared is left out. With `detailsRestricted` it holds only
         *     the id, the names, the categories and the risk. `health`, `discovery` and `metadata` are on the latest version only.
         */
        Synopsis: {
            serverId: string;
            version?: string;
            displayName: string;
            description: string;
            /** @constant */
            detailsRestricted?: true;
            /**
             * @description The caller has the whole `server.json`, and a sign-in gives the rest
             * @constant
             */
            needsSignIn?: true;
            owner?: components["schemas"]["Owner"];
            capabilityCategories?: components["schemas"]["Strings"];
            tags?: components["schemas"]["Strings"];
            capabilities?: components["schemas"]["Capability"][];
            risk?: components["schemas"]["Risk"];
            authorisation?: components["schemas"]["Authorisation"];
            dataHandling?: components["schemas"]["DataHandling"];
            environments?: components["schemas"]["Strings"];
            documentationUrl?: string;
            /** @description Present on a mirrored entry */
            origin?: {
                upstream: string;
            };
            trust?: {
                status: components["schemas"]["TrustStatus"];
                productionApproved?: boolean;
                drift?: components["schemas"]["DriftGrade"];
                /** @description For owners and reviewers */
                reason?: string;
                /**
                 * @description For owners and reviewers
                 * @enum {string}
                 */
                revision?: "pending" | "rejected";
                hold?: components["schemas"]["Hold"];
                block?: components["schemas"]["PackageBlock"];
            };
            /** @description Where the owner is reached */
            contact?: string;
            /** @description The name to use in place of this deprecated one */
            successor?: string;
            advisories?: components["schemas"]["AdvisorySummary"];
            health?: components["schemas"]["Health"];
            discovery?: {
                href: string;
            };
            metadata?: {
                synopsisVersion: string;
                capabilityVersion: string;
                /** Format: date-time */
                lastValidatedAt: string | null;
                maxAgeSeconds: number;
            };
        };
        /** @enum {string} */
        TrustStatus: "pending" | "approved" | "rejected" | "revoked";
        /** @enum {string} */
        DriftGrade: "none" | "minor" | "major";
        /** @enum {string} */
        HealthStatus: "unknown" | "ok" | "auth_required" | "unreachable" | "not_mcp" | "not_probed";
        Health: {
            status: components["schemas"]["HealthStatus"];
            reason?: string;
            checkedAt?: components["schemas"]["Timestamp"];
        };
        CategoryList: {
            categories: components["schemas"]["Category"][];
        };
        ImportRequest: {
            entries: unknown[];
            dryRun?: boolean;
        };
        ImportReport: {
            results: components["schemas"]["ImportResult"][];
        };
        ImportResult: {
            /**
             * @description `updated` is a newer status, or a narrower decision
             * @enum {string}
             */
            outcome: "imported" | "updated" | "unchanged" | "refused";
            name?: string;
            version?: string;
            trust?: components["schemas"]["TrustStatus"];
            repairs: components["schemas"]["Repair"][];
            /** @description Why it was refused, why it waits for review, or what was not applied */
            issues: components["schemas"]["Issue"][];
        };
        ExportedEntry: {
            server: components["schemas"]["ServerJson"];
            _meta: {
                "io.modelcontextprotocol.registry/official": components["schemas"]["OfficialMeta"];
                "internal.lookout/export": components["schemas"]["ExportedState"];
            };
        };
        ExportedState: {
            trust: components["schemas"]["TrustStatus"];
            reason?: string;
            access: components["schemas"]["Access"];
            hold?: components["schemas"]["Hold"];
            holds?: components["schemas"]["Holds"];
            /** @description What is blocked, or limited to groups */
            offers?: {
                kind: components["schemas"]["OfferKind"];
                name: string;
                /** @enum {string} */
                status: "approved" | "blocked";
                groups?: components["schemas"]["Labels"];
                reason?: string;
                appliedSet?: string;
                uriTemplates?: components["schemas"]["Strings"];
            }[];
            productionApproved?: boolean;
            /** @description Edits wait until a reviewer approves one */
            followsRejection?: boolean;
            /** @description Of the text that waits, who may not approve it */
            authors?: components["schemas"]["Actor"][];
            reviewedAt?: components["schemas"]["Timestamp"];
            /** @description The package block that covers it */
            block?: components["schemas"]["PackageBlock"];
            /**
             * @description A name's first entry has all of its sources, and the others an empty list. If no entry names an approved
             *     version's remote, what that shows waits for a reviewer.
             */
            sources?: components["schemas"]["ExportedSource"][];
            /** @description The server.json of an edit that waits for review */
            revision?: {
                [key: string]: unknown;
            };
        };
        /** @description What is approved at a remote or a package, and what it was last seen to offer */
        ExportedSource: {
            /** @enum {string} */
            type: "streamable-http" | "sse" | "package";
            url: string;
            pin?: components["schemas"]["Pin"];
            observation?: components["schemas"]["Observation"];
            announced?: components["schemas"]["Tool"][];
            personalForms?: components["schemas"]["ExportedForm"][];
            userForms?: components["schemas"]["ExportedForm"][];
            reported?: {
                by: components["schemas"]["Actor"];
                at: components["schemas"]["Timestamp"];
                byReviewer: boolean;
                personal?: boolean;
            };
            scanned?: boolean;
            findings?: components["schemas"]["Finding"][];
            acceptedFindings?: components["schemas"]["Strings"];
            /** @description The causes that have placed their hold already */
            alarms?: components["schemas"]["Strings"];
        };
        /** @description The approved part of a source's observations */
        Pin: components["schemas"]["Observation"] & {
            /** @description The server may have drifted, so no probe settles what a declared tool leaves out */
            awaitsReview?: boolean;
            /** @description A pinned tool has another shape for clients with extensions, which waits for a review */
            withoutExtensions?: boolean;
        };
        /** @description An offer as a user of the hosted gateway was shown it */
        ExportedForm: {
            kind: components["schemas"]["OfferKind"];
            offer: components["schemas"]["Offer"];
            covers?: components["schemas"]["Offer"];
            userId?: string;
            shared?: boolean;
            hasOtherUsers?: boolean;
            findings?: components["schemas"]["Finding"][];
        };
        ExportPage: {
            servers: components["schemas"]["ExportedEntry"][];
            /** @description On the first page. To import one, send it as `{packageBlock}`, before the versions. */
            packageBlocks?: components["schemas"]["PackageBlock"][];
            metadata: components["schemas"]["Page"];
        };
        /**
         * @description `unknown` is a call that was begun, and is still running or was cut off by a crash
         * @enum {string}
         */
        CallOutcome: "ok" | "tool_error" | "failed" | "refused" | "cancelled" | "input_required" | "unknown";
        Call: {
            id: number;
            at: components["schemas"]["Timestamp"];
            caller: components["schemas"]["Actor"];
            serverId: string;
            /** @description `tools/call`, `prompts/get` or `resources/read` */
            method: string;
            /** @description Or the prompt */
            tool?: string;
            /** @description Of the resource */
            uri?: string;
            outcome: components["schemas"]["CallOutcome"];
            /** @description Why it was refused or failed, such as `on_hold` */
            reason?: string;
            ms: number;
            client?: {
                /** @description As the client says */
                name?: string;
                /** @description For reviewers */
                address?: string;
            };
            /** @description The `X-Request-Id` of its HTTP request */
            requestId?: string;
            judgement?: components["schemas"]["Judgement"];
            /** @description The word of the caller's own gateway, which Lookout has not seen for itself */
            reported?: boolean;
        };
        CallReport: {
            calls: components["schemas"]["ReportedCall"][];
        };
        ReportedCall: {
            /** Format: uuid */
            id: string;
            /** @description How long ago it began */
            agoMs: number;
            serverId: string;
            /** @enum {string} */
            method: "tools/call" | "prompts/get" | "resources/read" | "tasks/get" | "tasks/result";
            tool?: string;
            uri?: string;
            /** @enum {string} */
            outcome: "ok" | "tool_error" | "failed" | "refused" | "cancelled" | "input_required";
            reason?: string;
            ms: number;
            clientName?: string;
            judgement?: components["schemas"]["Judgement"];
        };
        CallPage: {
            calls: components["schemas"]["Call"][];
            metadata: components["schemas"]["Page"];
        };
        UsageTally: {
            calls: number;
            /** @description With the outcome `failed` or `tool_error` */
            failed: number;
            refused: number;
            callers: number;
            meanMs: number;
            lastAt?: components["schemas"]["Timestamp"];
        };
        Usage: {
            /** @description On this replica */
            gatewayOn: boolean;
            keepDays?: number;
            since: components["schemas"]["Timestamp"];
            total: components["schemas"]["UsageTally"];
            servers: (components["schemas"]["UsageTally"] & {
                serverId: string;
            })[];
            tools: (components["schemas"]["UsageTally"] & {
                serverId: string;
                tool: string;
            })[];
            callers: (components["schemas"]["UsageTally"] & {
                caller: components["schemas"]["Actor"];
            })[];
            days: (components["schemas"]["UsageTally"] & {
                /** @description In UTC */
                day: string;
            })[];
            /** @description The callable servers with no call, and then the uncalled tools of the others */
            unused: {
                serverId: string;
                tool?: string;
            }[];
            /** @description How long each list is without the limit */
            counts: {
                servers: number;
                tools: number;
                callers: number;
                unused: number;
                /** @description Servers with no call that `unused` leaves out, since no rule of `gateway.allow` names them */
                notAdmitted?: number;
            };
        };
        /** @description An endpoint of the hosted gateway. An editor that cannot sign in there sends a key */
        GatewayEntrance: {
            url: string;
            /** @description Whether an editor can sign in with the URL alone */
            signsIn: boolean;
            client?: components["schemas"]["EditorClient"];
        };
        /** @description The public client, at the first issuer, as which editors sign in */
        EditorClient: {
            clientId: string;
            callbackPort?: number;
        };
        /** @description In order of preference, the gateway, the remotes and the packages */
        WaysIn: {
            name: string;
            gateway?: components["schemas"]["GatewayEntrance"];
            remotes: components["schemas"]["Remote"][];
            packages: components["schemas"]["ServerPackage"][];
            /** @description What the hosted gateway does not do here */
            note?: string;
            /** @description The caller may not call it yet but can ask for access */
            mayRequest?: boolean;
        };
    };
    responses: {
        /** @description What went wrong, and where */
        Problem: {
            headers: {
                [name: string]: unknown;
            };
            content: {
                "application/json": components["schemas"]["Problem"];
            };
        };
    };
    parameters: {
        /**
         * @description The name. In a URL its slash is written `%2F`, which this page does for you.
         * @example com.example/weather
         */
        serverName: string;
        /** @example 1.0.0 */
        version: string;
        /** @description The `nextCursor` of the page before */
        cursor: string;
        /** @description Items in a page: 30 unless given, and never more than 100 */
        limit: number;
        includeDeleted: boolean;
    };
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    validateDocument: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "com.example/weather",
                 *       "description": "Forecasts the weather for a city",
                 *       "version": "1.0.0",
                 *       "remotes": [
                 *         {
                 *           "type": "streamable-http",
                 *           "url": "https://weather.example.com/mcp"
                 *         }
                 *       ],
                 *       "_meta": {
                 *         "internal.lookout/synopsis": {
                 *           "summary": "Forecasts the weather for a city",
                 *           "exampleGoals": [
                 *             "Will it rain in Lisbon tomorrow?"
                 *           ],
                 *           "authorisation": {
                 *             "supportedModes": [
                 *               "api_key"
                 *             ]
                 *           },
                 *           "dataHandling": {
                 *             "classification": "public"
                 *           }
                 *         }
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["ServerJson"];
            };
        };
        responses: {
            /** @description Errors and warnings */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Validation"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    publish: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "com.example/weather",
                 *       "description": "Forecasts the weather for a city",
                 *       "version": "1.0.0",
                 *       "remotes": [
                 *         {
                 *           "type": "streamable-http",
                 *           "url": "https://weather.example.com/mcp"
                 *         }
                 *       ],
                 *       "_meta": {
                 *         "internal.lookout/synopsis": {
                 *           "summary": "Forecasts the weather for a city",
                 *           "exampleGoals": [
                 *             "Will it rain in Lisbon tomorrow?"
                 *           ],
                 *           "authorisation": {
                 *             "supportedModes": [
                 *               "api_key"
                 *             ]
                 *           },
                 *           "dataHandling": {
                 *             "classification": "public"
                 *           }
                 *         }
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["ServerJson"];
            };
        };
        responses: {
            /** @description The version with its trust */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listServers: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
                /** @description A literal part of the name, in any letter case */
                search?: string;
                /** @description `latest` or an exact version */
                version?: string;
                /** @description Only what changed after this time, with deleted versions and tombstones for withdrawn ones */
                updated_since?: string;
                include_deleted?: components["parameters"]["includeDeleted"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EntryPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listVersions: {
        parameters: {
            query?: {
                include_deleted?: components["parameters"]["includeDeleted"];
            };
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description All of them in one page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EntryPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getVersion: {
        parameters: {
            query?: {
                include_deleted?: components["parameters"]["includeDeleted"];
            };
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /** @example 1.0.0 */
                version: components["parameters"]["version"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The version */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    editVersion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /** @example 1.0.0 */
                version: components["parameters"]["version"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "com.example/weather",
                 *       "description": "Forecasts the weather for a city",
                 *       "version": "1.0.0",
                 *       "remotes": [
                 *         {
                 *           "type": "streamable-http",
                 *           "url": "https://weather.example.com/mcp"
                 *         }
                 *       ],
                 *       "_meta": {
                 *         "internal.lookout/synopsis": {
                 *           "summary": "Forecasts the weather for a city",
                 *           "exampleGoals": [
                 *             "Will it rain in Lisbon tomorrow?"
                 *           ],
                 *           "authorisation": {
                 *             "supportedModes": [
                 *               "api_key"
                 *             ]
                 *           },
                 *           "dataHandling": {
                 *             "classification": "public"
                 *           }
                 *         }
                 *       },
                 *       "title": "Weather"
                 *     }
                 */
                "application/json": components["schemas"]["ServerJson"];
            };
        };
        responses: {
            /** @description The version as edited */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteVersion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /** @example 1.0.0 */
                version: components["parameters"]["version"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The deleted version */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    setVersionStatus: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /** @example 1.0.0 */
                version: components["parameters"]["version"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "deprecated",
                 *       "statusMessage": "Use version 2"
                 *     }
                 */
                "application/json": components["schemas"]["StatusChange"];
            };
        };
        responses: {
            /** @description The version */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    setServerStatus: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "active"
                 *     }
                 */
                "application/json": components["schemas"]["StatusChange"];
            };
        };
        responses: {
            /** @description The versions that changed */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StatusChangeResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    exchangeKey: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "github_token": "lk_your-key"
                 *     }
                 */
                "application/json": components["schemas"]["KeyExchange"];
            };
        };
        responses: {
            /** @description The token */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RegistryToken"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    exchangeOidcToken: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "oidc_token": "a-token-from-your-issuer"
                 *     }
                 */
                "application/json": components["schemas"]["TokenExchange"];
            };
        };
        responses: {
            /** @description The token */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RegistryToken"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    exchangeGitHubToken: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "oidc_token": "a-token-from-github-actions"
                 *     }
                 */
                "application/json": components["schemas"]["TokenExchange"];
            };
        };
        responses: {
            /** @description The token */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RegistryToken"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    reportObservation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "source": "https://weather.example.com/mcp",
                 *       "observation": {
                 *         "tools": [
                 *           {
                 *             "name": "get_forecast",
                 *             "description": "Gives the forecast for a city",
                 *             "inputSchema": {
                 *               "type": "object"
                 *             }
                 *           }
                 *         ],
                 *         "prompts": [
                 *           {
                 *             "name": "plan_trip"
                 *           }
                 *         ],
                 *         "resourceTemplates": [
                 *           {
                 *             "name": "station",
                 *             "uriTemplate": "weather://stations/{id}"
                 *           }
                 *         ]
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["ObservationReport"];
            };
        };
        responses: {
            /** @description The source as a review shows it */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReportResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listReviews: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
                /** @description A name in which `*` stands for anything */
                pattern?: string;
                kind?: "version" | "revision" | "drift" | "renewal";
                /** @description Start after this `name@version` */
                after?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReviewPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getReview: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /** @example 1.0.0 */
                version: components["parameters"]["version"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The review */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Review"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    setTrust: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /** @example 1.0.0 */
                version: components["parameters"]["version"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "approved",
                 *       "reason": "Checked against its source"
                 *     }
                 */
                "application/json": components["schemas"]["TrustDecision"];
            };
        };
        responses: {
            /** @description The version */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    setToolTrust: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /**
                 * @description Its `name`
                 * @example get_forecast
                 */
                tool: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "approved",
                 *       "groups": [
                 *         "travel"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["OfferDecision"];
            };
        };
        responses: {
            /** @description How it stands now */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OfferReview"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    setPromptTrust: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /**
                 * @description Its `name`
                 * @example plan_trip
                 */
                prompt: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "blocked",
                 *       "reason": "Not needed here"
                 *     }
                 */
                "application/json": components["schemas"]["OfferDecision"];
            };
        };
        responses: {
            /** @description How it stands now */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OfferReview"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    setResourceTemplateTrust: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /**
                 * @description Its `name`
                 * @example station
                 */
                template: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "approved"
                 *     }
                 */
                "application/json": components["schemas"]["OfferDecision"];
            };
        };
        responses: {
            /** @description How it stands now */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OfferReview"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    setAccess: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "visibility": "organisation"
                 *     }
                 */
                "application/json": components["schemas"]["AccessRequest"];
            };
        };
        responses: {
            /** @description The access now in force */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Access"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    setContact: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "contact": "weather-team@example.com"
                 *     }
                 */
                "application/json": components["schemas"]["Contact"];
            };
        };
        responses: {
            /** @description The contact now */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Contact"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    explain: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "query": "weather forecast"
                 *     }
                 */
                "application/json": components["schemas"]["SearchRequest"];
            };
        };
        responses: {
            /** @description Each condition and whether the server meets it */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Explanation"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    applyEntries: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "set": "travel-servers",
                 *       "entries": [
                 *         {
                 *           "server": {
                 *             "name": "com.example/maps",
                 *             "description": "Finds places and routes",
                 *             "version": "1.0.0"
                 *           }
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["ApplyRequest"];
            };
        };
        responses: {
            /** @description One result for each entry in order and then for each removal */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ApplyReport"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    moveServer: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/maps
                 */
                serverName: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "to": "com.example.travel/routes"
                 *     }
                 */
                "application/json": components["schemas"]["Move"];
            };
        };
        responses: {
            /** @description The old name and the new */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Succession"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deprecate: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/maps
                 */
                serverName: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "successor": "com.example.travel/routes"
                 *     }
                 */
                "application/json": components["schemas"]["Deprecation"];
            };
        };
        responses: {
            /** @description The name and its successor */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Succession"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    setHold: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/maps
                 */
                serverName: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "suspended",
                 *       "reason": "Under investigation"
                 *     }
                 */
                "application/json": components["schemas"]["HoldRequest"];
            };
        };
        responses: {
            /** @description The hold and the other names that use the same remotes */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HoldResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listPackageBlocks: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Every block */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PackageBlockList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    blockPackage: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "registryType": "npm",
                 *       "identifier": "@example/withdrawn-mcp",
                 *       "reason": "Withdrawn by its authors"
                 *     }
                 */
                "application/json": components["schemas"]["PackageBlockRequest"];
            };
        };
        responses: {
            /** @description The block and the names that use the package */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PackageBlockResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getPackageBlock: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example block_42331d7efa0bea5f */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The block, and the names and releases that it covers */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PackageBlockResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    liftPackageBlock: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example block_42331d7efa0bea5f */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The lifted block and the names that it covered */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PackageBlockResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    attachSynopsis: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "summary": "Forecasts the weather for a city",
                 *       "exampleGoals": [
                 *         "Will it rain in Lisbon tomorrow?"
                 *       ],
                 *       "authorisation": {
                 *         "supportedModes": [
                 *           "api_key"
                 *         ]
                 *       },
                 *       "dataHandling": {
                 *         "classification": "public"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["DeclaredSynopsis"];
            };
        };
        responses: {
            /** @description The synopsis as stored */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DeclaredSynopsis"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    searchByParameters: {
        parameters: {
            query?: {
                q?: string;
                /** @description The same as `q` */
                query?: string;
                split?: boolean;
                domain?: string;
                action?: string;
                environment?: string;
                dataResidency?: string[];
                identityMode?: string;
                maxRisk?: string;
                maxClassification?: string;
                containsPersonalData?: boolean;
                categories?: string[];
                tags?: string[];
                health?: string[];
                collection?: string;
                limit?: number;
                offset?: number;
                facets?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The best matches first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SearchResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    search: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "query": "Will it rain in Lisbon tomorrow?",
                 *       "limit": 3
                 *     }
                 */
                "application/json": components["schemas"]["SearchRequest"];
            };
        };
        responses: {
            /** @description The best matches first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SearchResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    searchTools: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "query": "the forecast for a city",
                 *       "limit": 3
                 *     }
                 */
                "application/json": components["schemas"]["SearchRequest"];
            };
        };
        responses: {
            /** @description The best matches first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolSearchResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    sendFeedback: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "query": "Do I need an umbrella today?",
                 *       "serverId": "com.example/weather"
                 *     }
                 */
                "application/json": components["schemas"]["Feedback"];
            };
        };
        responses: {
            /** @description It was received */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    getSynopsis: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The synopsis */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Synopsis"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    discover: {
        parameters: {
            query?: {
                /** @description `false` answers from what is stored, however old the last probe is */
                probe?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The present health and the approved facts of each remote */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Discovery"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    revalidateMemory: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "records": [
                 *         {
                 *           "serverId": "com.example/weather",
                 *           "capabilityVersion": "1"
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["RevalidationRequest"];
            };
        };
        responses: {
            /** @description One result for each record in order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Revalidation"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getApprovedWording: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "url": "https://weather.example.com/mcp",
                 *       "shapeDigests": []
                 *     }
                 */
                "application/json": components["schemas"]["WordingRequest"];
            };
        };
        responses: {
            /** @description The approved definitions */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Offers"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getAllowList: {
        parameters: {
            query?: {
                collection?: string;
                /** @description Leave out the remotes that the hosted gateway does not serve */
                gateway?: boolean;
                /** @description Without the hosted gateway */
                direct?: boolean;
            };
            header?: never;
            path: {
                /** @example claude-code */
                product: "copilot" | "claude-code" | "cursor" | "kiro";
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The file as the product takes it */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AllowList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getAllowListReport: {
        parameters: {
            query?: {
                collection?: string;
                /** @description Leave out the remotes that the hosted gateway does not serve */
                gateway?: boolean;
                /** @description Without the hosted gateway */
                direct?: boolean;
            };
            header?: never;
            path: {
                /** @example claude-code */
                product: "copilot" | "claude-code" | "cursor" | "kiro";
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Both */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AllowListReport"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getCollection: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example travel */
                collectionId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The collection */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Collection"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putCollection: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example travel */
                collectionId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "title": "Travel",
                 *       "include": [
                 *         "com.example/*"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["CollectionRequest"];
            };
        };
        responses: {
            /** @description The collection */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Collection"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteCollection: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example travel */
                collectionId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The deleted collection */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Collection"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getConnection: {
        parameters: {
            query?: {
                /** @description From the link that the gateway gave */
                ticket?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Its URL there, and the login that it needs */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["GatewayAccess"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putApiKey: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "apiKey": "your-key-for-that-server"
                 *     }
                 */
                "application/json": components["schemas"]["ApiKeyRequest"];
            };
        };
        responses: {
            /** @description The connection */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Connection"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteConnection: {
        parameters: {
            query?: {
                /** @description For an admin: another user's id */
                user?: string;
            };
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The one that was deleted */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConnectionList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getGatewayWayIn: {
        parameters: {
            query?: {
                collection?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The ways in */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaysIn"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    beginSignIn: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["SignInRequest"];
            };
        };
        responses: {
            /** @description Where to send the browser */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignInPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    finishSignIn: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "query": "code=from-the-issuer&state=from-the-sign-in"
                 *     }
                 */
                "application/json": components["schemas"]["SignInAnswer"];
            };
        };
        responses: {
            /** @description The connection */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Connection"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listCalls: {
        parameters: {
            query?: {
                /** @description A name in which * stands for anything */
                server?: string;
                /** @description Likewise */
                tool?: string;
                /** @description An id or a name */
                caller?: string;
                /** @description An id only, which no name can pass for */
                callerId?: string;
                /** @description Only the calls that this rule matched. With `*`, all that a rule matched or found something in */
                rule?: string;
                since?: string;
                until?: string;
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CallPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    reportCalls: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "calls": [
                 *         {
                 *           "id": "0b0e7f0c-6a51-4d0b-9d5e-3f6f3f0f6a11",
                 *           "agoMs": 900,
                 *           "serverId": "com.example/weather",
                 *           "method": "tools/call",
                 *           "tool": "get_forecast",
                 *           "outcome": "ok",
                 *           "ms": 120
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["CallReport"];
            };
        };
        responses: {
            /** @description Noted */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    getRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example only-docs */
                id: components["schemas"]["RuleId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The rule */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CallRule"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    putRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example only-docs */
                id: components["schemas"]["RuleId"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "servers": [
                 *         "com.example/*"
                 *       ],
                 *       "tools": [
                 *         "get_*"
                 *       ],
                 *       "when": "has(args.city) && args.city == 'Atlantis'",
                 *       "effect": "deny"
                 *     }
                 */
                "application/json": components["schemas"]["CallRuleRequest"];
            };
        };
        responses: {
            /** @description The rule */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CallRule"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteRule: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example only-docs */
                id: components["schemas"]["RuleId"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The deleted rule */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CallRule"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    testRules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "serverId": "com.example/weather",
                 *       "tool": "get_forecast",
                 *       "arguments": {
                 *         "city": "Atlantis"
                 *       }
                 *     }
                 */
                "application/json": components["schemas"]["RuleTest"];
            };
        };
        responses: {
            /** @description What the rules would do */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RuleTestResult"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getOwnRules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "servers": [
                 *         "com.example/weather"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["OwnRulesRequest"];
            };
        };
        responses: {
            /** @description A server that the caller may not see is left out */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnRules"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getSeen: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description As rules see it */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Seen"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    noteSeen: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "serverId": "com.example/weather",
                 *       "untrusted": false
                 *     }
                 */
                "application/json": components["schemas"]["SeenNote"];
            };
        };
        responses: {
            /** @description Noted */
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            default: components["responses"]["Problem"];
        };
    };
    listConfirmations: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The newest 200, without their arguments */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConfirmationList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    claimConfirmation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "serverId": "com.example/weather",
                 *       "method": "tools/call",
                 *       "name": "get_forecast",
                 *       "arguments": "{}",
                 *       "rules": [
                 *         "only-docs"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["ConfirmationClaim"];
            };
        };
        responses: {
            /** @description Whether the call may be sent now */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConfirmationStanding"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getConfirmation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example from-the-link */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description With its arguments while it waits */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Confirmation"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    decideConfirmation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example from-the-link */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "declined"
                 *     }
                 */
                "application/json": components["schemas"]["ConfirmationDecision"];
            };
        };
        responses: {
            /** @description The decision */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Confirmation"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    requestAccess: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "reason": "Planning the field trips"
                 *     }
                 */
                "application/json": components["schemas"]["AccessReason"];
            };
        };
        responses: {
            /** @description The request */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServerAccessRequest"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    decideAccessRequest: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example 1 */
                id: number;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "status": "granted"
                 *     }
                 */
                "application/json": components["schemas"]["AccessRequestDecision"];
            };
        };
        responses: {
            /** @description The request */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServerAccessRequest"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listKeys: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The keys without their secrets */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeyList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    createKey: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "travel-agent",
                 *       "roles": [
                 *         "reader"
                 *       ],
                 *       "groups": [
                 *         "travel"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["KeyRequest"];
            };
        };
        responses: {
            /** @description The key, which is shown this once */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewKey"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    rotateKey: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example the-new-key */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "overlapSeconds": 3600
                 *     }
                 */
                "application/json": components["schemas"]["KeyRotation"];
            };
        };
        responses: {
            /** @description The new secret is shown this once */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewKey"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    traceKey: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description Of a key or a person, or `admin`
                 * @example the-new-key
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description What is known of it. Its changes, reads and calls are in their logs, under this id */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeyTrace"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    importEntries: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "dryRun": true,
                 *       "entries": [
                 *         {
                 *           "name": "com.example/trains",
                 *           "description": "Finds trains",
                 *           "version": "1.0.0"
                 *         }
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["ImportRequest"];
            };
        };
        responses: {
            /** @description One result for each entry in order */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportReport"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    rotateSigningKey: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /** @example {} */
                "application/json": components["schemas"]["SigningKeyRotation"];
            };
        };
        responses: {
            /** @description The new key */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SigningKey"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listPeople: {
        parameters: {
            query?: {
                /** @description A part of a name, an email or an id, in any letter case */
                search?: string;
                blocked?: boolean;
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PeoplePage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getPerson: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description `ISSUER#SUB`, as in the audit trail, or `me`
                 * @example https://sso.corp.example#ada
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The person */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PersonDetails"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    blockPerson: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description `ISSUER#SUB`, as in the audit trail, or `me`
                 * @example https://sso.corp.example#ada
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "reason": "Has left the company"
                 *     }
                 */
                "application/json": components["schemas"]["PersonBlockRequest"];
            };
        };
        responses: {
            /** @description The person, and what has ended */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BlockedPerson"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    unblockPerson: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description `ISSUER#SUB`, as in the audit trail, or `me`
                 * @example https://sso.corp.example#ada
                 */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The person */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Person"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    endClient: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description `ISSUER#SUB`, as in the audit trail, or `me`
                 * @example https://sso.corp.example#ada
                 */
                id: string;
                /** @example one-of-their-clients */
                clientId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The client */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AllowedClient"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    createPersonalKey: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                /**
                 * @example {
                 *       "name": "nightly-report",
                 *       "servers": [
                 *         "com.example/weather"
                 *       ]
                 *     }
                 */
                "application/json": components["schemas"]["PersonalKeyRequest"];
            };
        };
        responses: {
            /** @description The key, which is shown this once */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NewKey"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deletePersonalKey: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example key_of-yours */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The deleted key */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Key"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getLearned: {
        parameters: {
            query?: {
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Those with the most goals first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Learned"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    forgetLearned: {
        parameters: {
            query?: {
                /**
                 * @description A name in which * stands for anything
                 * @example com.example/weather
                 */
                server?: string;
                /** @description A caller's id */
                caller?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description How many goals went */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Forgotten"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteKey: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example the-new-key */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The deleted key */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Key"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listAccessRequests: {
        parameters: {
            query?: {
                status?: components["schemas"]["AccessRequestStatus"];
                /** @description A name in which * stands for anything */
                server?: string;
                /** @description Only the caller's own */
                own?: boolean;
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page, newest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AccessRequestPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listConnectors: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConnectorPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listAudit: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
                /** @description The id or the name of a key or of a token's subject. `*text*` finds part of a name, in any letter case */
                actor?: string;
                /** @description A server's name in which * stands for anything. In `*text*`, letter case does not matter */
                name?: string;
                /** @description Exactly this id, whatever others are named */
                actorId?: string;
                since?: string;
                until?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listReads: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
                /** @description The id or the name of a key or of a token's subject. `*text*` finds part of a name, in any letter case */
                actor?: string;
                /** @description A server's name in which * stands for anything. In `*text*`, letter case does not matter */
                name?: string;
                /** @description Exactly this id, whatever others are named */
                actorId?: string;
                since?: string;
                until?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReadPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listCollections: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description All of them */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CollectionList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listCollectionServers: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
                search?: string;
                version?: string;
                updated_since?: string;
                include_deleted?: components["parameters"]["includeDeleted"];
            };
            header?: never;
            path: {
                /** @example travel */
                collectionId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EntryPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listCollectionVersions: {
        parameters: {
            query?: {
                include_deleted?: components["parameters"]["includeDeleted"];
            };
            header?: never;
            path: {
                /** @example travel */
                collectionId: string;
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description All of them in one page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EntryPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getCollectionVersion: {
        parameters: {
            query?: {
                include_deleted?: components["parameters"]["includeDeleted"];
            };
            header?: never;
            path: {
                /** @example travel */
                collectionId: string;
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /** @example 1.0.0 */
                version: components["parameters"]["version"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The version */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listConnections: {
        parameters: {
            query?: {
                /** @description For an admin: another user's id */
                user?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description All of them */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConnectionList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    deleteConnections: {
        parameters: {
            query?: {
                /** @description For an admin: another user's id */
                user?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Those that were deleted */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConnectionList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getTools: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The pinned tools together with the declared ones */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ServerTools"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listTools: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ToolPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getHealthHistory: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Oldest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["HealthHistory"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    probeServer: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description What each remote shows and how that differs from its pin */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProbeReport"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listChanges: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
                /** @description Where to start without a cursor. `now` passes over all but the last write so far */
                from?: "beginning" | "now";
                /** @description Seconds to hold the request while there is nothing new; never more than 30 */
                wait?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangePage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    sync: {
        parameters: {
            query?: {
                /** @description Only the one of this name */
                upstream?: string;
                /** @description Read everything and remove what has vanished */
                full?: boolean;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RegistryStatus"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    whoami: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The caller */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Whoami"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getHealth: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Alive */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Liveness"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    ping: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Pong */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Pong"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getBuild: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The build */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Build"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getStatus: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RegistryStatus"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    reindex: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The state */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RegistryStatus"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    diagnose: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The checks */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Diagnosis"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getBackup: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Gzipped JSON Lines */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/gzip": string;
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getReadiness: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Ready */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Readiness"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getMetrics: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The text format */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": string;
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getApiDocument: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description OpenAPI 3.1 */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/yaml": string;
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getResourceMetadata: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The metadata */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ResourceMetadata"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getMcpResourceMetadata: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The metadata */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ResourceMetadata"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getConsoleSettings: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The ways in */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConsoleSettings"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listNames: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
                /** @description A name in which `*` stands for anything */
                pattern?: string;
                /** @description Only names in use that are suspended, have drifted, have a failing remote or a known advisory, or are cut off by a package block */
                attention?: boolean;
                /** @description Only names with a remote that has not been probed */
                unchecked?: boolean;
                /** @description Only names with a failing remote */
                failing?: boolean;
                /** @description Only names with a live version that this set applied */
                set?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["NamePage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getActivity: {
        parameters: {
            query?: {
                /** @description Wait up to 25 seconds for another position */
                after?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description How far the audit trail reaches */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Activity"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listWithheld: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EntryPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listRules: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description All of them */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CallRuleList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getRuleUsage: {
        parameters: {
            query?: {
                /** @description 7 days ago unless given */
                since?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description By rule, effect and mode */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RuleUsage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listUnmetGoals: {
        parameters: {
            query?: {
                days?: number;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The commonest first */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UnmetGoals"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listCategories: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The fixed list */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CategoryList"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    exportEntries: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ExportPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getUsage: {
        parameters: {
            query?: {
                /** @description A name in which * stands for anything */
                server?: string;
                /** @description Likewise */
                tool?: string;
                /** @description An id or a name */
                caller?: string;
                /** @description 30 days ago unless given */
                since?: string;
                until?: string;
                /** @description Rows in each list */
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The busiest first. An owner gets its own servers */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Usage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getWaysIn: {
        parameters: {
            query?: {
                /** @description The latest unless given */
                version?: string;
                /** @description Without the hosted gateway */
                direct?: boolean;
                /** @description Fail unless the hosted gateway serves it to the caller */
                gateway?: boolean;
            };
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The ways in */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WaysIn"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listGalleryServers: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
                search?: string;
                version?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EntryPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getGalleryVersion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /** @example 1.0.0 */
                version: components["parameters"]["version"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The version */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    listCollectionGalleryServers: {
        parameters: {
            query?: {
                /** @description The `nextCursor` of the page before */
                cursor?: components["parameters"]["cursor"];
                /** @description Items in a page: 30 unless given, and never more than 100 */
                limit?: components["parameters"]["limit"];
                search?: string;
                version?: string;
            };
            header?: never;
            path: {
                /** @example travel */
                collectionId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description A page */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EntryPage"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
    getCollectionGalleryVersion: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @example travel */
                collectionId: string;
                /**
                 * @description The name. In a URL its slash is written `%2F`, which this page does for you.
                 * @example com.example/weather
                 */
                serverName: components["parameters"]["serverName"];
                /** @example 1.0.0 */
                version: components["parameters"]["version"];
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description The version */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Entry"];
                };
            };
            default: components["responses"]["Problem"];
        };
    };
}

export type Schemas = components['schemas'];
