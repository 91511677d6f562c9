// Generated from openapi/ by `npm run generate`. Do not edit.
export const apiDocument: Record<string, unknown> = {
 "openapi": "3.1.0",
 "info": {
  "title": "Lookout",
  "version": "1.0.0",
  "description": "A private MCP registry. It serves the API of the\n[official MCP Registry](https://github.com/modelcontextprotocol/registry) and adds its own routes under\n`/v0.1/x/internal.lookout`. Every `/v0.1` route is also served under `/v0`.\n\nWith an admin's key, the examples work one after another from the top. They write to this registry, so try them on\nthe demo.\n",
  "license": {
   "name": "MIT",
   "identifier": "MIT"
  }
 },
 "security": [
  {
   "bearer": []
  }
 ],
 "tags": [
  {
   "name": "Official",
   "description": "The routes that every MCP registry shares"
  },
  {
   "name": "Review",
   "description": "Trust, holds and access"
  },
  {
   "name": "Discovery",
   "description": "Finding a server and learning what it offers"
  },
  {
   "name": "Collections",
   "description": "Parts of the catalogue, each with the official reads of its own"
  },
  {
   "name": "Gateway",
   "description": "Accounts and usage at the hosted gateway, where that is on"
  },
  {
   "name": "Rules",
   "description": "Call rules, confirmations and requests for access"
  },
  {
   "name": "Administration",
   "description": "Keys, people and the upkeep of the registry"
  },
  {
   "name": "Deleting",
   "description": "Keys, rules, collections, blocks and what search has learned"
  }
 ],
 "paths": {
  "/v0.1/validate": {
   "post": {
    "operationId": "validateDocument",
    "tags": [
     "Official"
    ],
    "x-role": "none",
    "summary": "Check a server.json without storing it",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/ServerJson"
       },
       "example": {
        "name": "com.example/weather",
        "description": "Forecasts the weather for a city",
        "version": "1.0.0",
        "remotes": [
         {
          "type": "streamable-http",
          "url": "https://weather.example.com/mcp"
         }
        ],
        "_meta": {
         "internal.lookout/synopsis": {
          "summary": "Forecasts the weather for a city",
          "exampleGoals": [
           "Will it rain in Lisbon tomorrow?"
          ],
          "authorisation": {
           "supportedModes": [
            "api_key"
           ]
          },
          "dataHandling": {
           "classification": "public"
          }
         }
        }
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "Errors and warnings",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Validation"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": []
   }
  },
  "/v0.1/publish": {
   "post": {
    "operationId": "publish",
    "tags": [
     "Official"
    ],
    "x-role": "publisher",
    "summary": "Publish a new version",
    "description": "A version that exists is refused with 400 and the code `duplicate_version`. At `/v0/publish`, which mcp-publisher calls, the code is `version_already_exists`.",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/ServerJson"
       },
       "example": {
        "name": "com.example/weather",
        "description": "Forecasts the weather for a city",
        "version": "1.0.0",
        "remotes": [
         {
          "type": "streamable-http",
          "url": "https://weather.example.com/mcp"
         }
        ],
        "_meta": {
         "internal.lookout/synopsis": {
          "summary": "Forecasts the weather for a city",
          "exampleGoals": [
           "Will it rain in Lisbon tomorrow?"
          ],
          "authorisation": {
           "supportedModes": [
            "api_key"
           ]
          },
          "dataHandling": {
           "classification": "public"
          }
         }
        }
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The version with its trust",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Entry"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/servers": {
   "get": {
    "operationId": "listServers",
    "tags": [
     "Official"
    ],
    "x-role": "anonymous",
    "summary": "List approved versions, by name and then version",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     },
     {
      "name": "search",
      "in": "query",
      "description": "A literal part of the name, in any letter case",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "version",
      "in": "query",
      "description": "`latest` or an exact version",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "updated_since",
      "in": "query",
      "description": "Only what changed after this time, with deleted versions and tombstones for withdrawn ones",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     },
     {
      "$ref": "#/components/parameters/includeDeleted"
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/EntryPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/servers/{serverName}/versions": {
   "get": {
    "operationId": "listVersions",
    "tags": [
     "Official"
    ],
    "x-role": "anonymous",
    "summary": "List the versions of a server, newest first",
    "description": "Owners and reviewers also get the versions that are not approved.",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/includeDeleted"
     }
    ],
    "responses": {
     "200": {
      "description": "All of them in one page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/EntryPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/servers/{serverName}/versions/{version}": {
   "get": {
    "operationId": "getVersion",
    "tags": [
     "Official"
    ],
    "x-role": "anonymous",
    "summary": "Get one version, or `latest`",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/version"
     },
     {
      "$ref": "#/components/parameters/includeDeleted"
     }
    ],
    "responses": {
     "200": {
      "description": "The version",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Entry"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "put": {
    "operationId": "editVersion",
    "tags": [
     "Official"
    ],
    "x-role": "publisher",
    "summary": "Edit a version",
    "description": "An approved version is served unchanged until its revision is approved. The answer shows the revision.",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/version"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/ServerJson"
       },
       "example": {
        "name": "com.example/weather",
        "description": "Forecasts the weather for a city",
        "version": "1.0.0",
        "remotes": [
         {
          "type": "streamable-http",
          "url": "https://weather.example.com/mcp"
         }
        ],
        "_meta": {
         "internal.lookout/synopsis": {
          "summary": "Forecasts the weather for a city",
          "exampleGoals": [
           "Will it rain in Lisbon tomorrow?"
          ],
          "authorisation": {
           "supportedModes": [
            "api_key"
           ]
          },
          "dataHandling": {
           "classification": "public"
          }
         }
        },
        "title": "Weather"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The version as edited",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Entry"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "delete": {
    "operationId": "deleteVersion",
    "tags": [
     "Official"
    ],
    "x-role": "publisher",
    "summary": "Set the status of a version to `deleted`",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/version"
     }
    ],
    "responses": {
     "200": {
      "description": "The deleted version",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Entry"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/servers/{serverName}/versions/{version}/status": {
   "patch": {
    "operationId": "setVersionStatus",
    "tags": [
     "Official"
    ],
    "x-role": "publisher",
    "summary": "Set the status of a version",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/version"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/StatusChange"
       },
       "example": {
        "status": "deprecated",
        "statusMessage": "Use version 2"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The version",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Entry"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/servers/{serverName}/status": {
   "patch": {
    "operationId": "setServerStatus",
    "tags": [
     "Official"
    ],
    "x-role": "publisher",
    "summary": "Set the status of all versions at once",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/StatusChange"
       },
       "example": {
        "status": "active"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The versions that changed",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/StatusChangeResult"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/auth/github-at": {
   "post": {
    "operationId": "exchangeKey",
    "tags": [
     "Official"
    ],
    "x-role": "none",
    "summary": "Exchange a Lookout key for a short-lived token",
    "description": "**The example needs a key of yours in the body.**\n\nThis is the route that `mcp-publisher login github --token` calls. GitHub is never contacted.",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/KeyExchange"
       },
       "example": {
        "github_token": "lk_your-key"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The token",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/RegistryToken"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": []
   }
  },
  "/v0.1/auth/oidc": {
   "post": {
    "operationId": "exchangeOidcToken",
    "tags": [
     "Official"
    ],
    "x-role": "none",
    "summary": "Exchange a token of any configured issuer for a short-lived token",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/TokenExchange"
       },
       "example": {
        "oidc_token": "a-token-from-your-issuer"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The token",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/RegistryToken"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": [],
    "description": "**The example needs a token from one of `issuers`.**"
   }
  },
  "/v0.1/auth/github-oidc": {
   "post": {
    "operationId": "exchangeGitHubToken",
    "tags": [
     "Official"
    ],
    "x-role": "none",
    "summary": "Exchange a GitHub Actions token for a short-lived token",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/TokenExchange"
       },
       "example": {
        "oidc_token": "a-token-from-github-actions"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The token",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/RegistryToken"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": [],
    "description": "**The example needs a token from GitHub Actions.**"
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/observations": {
   "post": {
    "operationId": "reportObservation",
    "tags": [
     "Review"
    ],
    "x-role": "overseer",
    "summary": "Report what one source of a version offers",
    "description": "The registry scans the report and compares it with what is approved. It approves nothing. An owner's report does\nnot replace what the validator or a reviewer saw, while that waits for review.\n",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/ObservationReport"
       },
       "example": {
        "source": "https://weather.example.com/mcp",
        "observation": {
         "tools": [
          {
           "name": "get_forecast",
           "description": "Gives the forecast for a city",
           "inputSchema": {
            "type": "object"
           }
          }
         ],
         "prompts": [
          {
           "name": "plan_trip"
          }
         ],
         "resourceTemplates": [
          {
           "name": "station",
           "uriTemplate": "weather://stations/{id}"
          }
         ]
        }
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The source as a review shows it",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ReportResult"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/reviews": {
   "get": {
    "operationId": "listReviews",
    "tags": [
     "Review"
    ],
    "x-role": "overseer",
    "summary": "List what waits for a reviewer",
    "description": "Pending versions, pending revisions, drift and approvals due for renewal, by name and version. A publisher gets its own.",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     },
     {
      "name": "pattern",
      "in": "query",
      "description": "A name in which `*` stands for anything",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "kind",
      "in": "query",
      "schema": {
       "type": "string",
       "enum": [
        "version",
        "revision",
        "drift",
        "renewal"
       ]
      }
     },
     {
      "name": "after",
      "in": "query",
      "description": "Start after this `name@version`",
      "schema": {
       "type": "string"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ReviewPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/versions/{version}/review": {
   "get": {
    "operationId": "getReview",
    "tags": [
     "Review"
    ],
    "x-role": "overseer",
    "summary": "Get all that a decision on one version, or on `latest`, rests on",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/version"
     }
    ],
    "responses": {
     "200": {
      "description": "The review",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Review"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/versions/{version}/trust": {
   "put": {
    "operationId": "setTrust",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "Approve, reject or revoke a version",
    "description": "Where a revision waits, approval and rejection apply to it. Approval accepts what the version's sources show,\nless what is blocked. A source that a higher version is served from stays as it is. Only an admin approves what it wrote.\n",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/version"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/TrustDecision"
       },
       "example": {
        "status": "approved",
        "reason": "Checked against its source"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The version",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Entry"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/tools/{tool}/trust": {
   "put": {
    "operationId": "setToolTrust",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "Approve or block one tool, or limit it to groups",
    "description": "Approval accepts the form that the latest version's sources show now. A block holds for every version.",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "name": "tool",
      "example": "get_forecast",
      "in": "path",
      "required": true,
      "description": "Its `name`",
      "schema": {
       "type": "string",
       "maxLength": 1000
      }
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/OfferDecision"
       },
       "example": {
        "status": "approved",
        "groups": [
         "travel"
        ]
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "How it stands now",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/OfferReview"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/prompts/{prompt}/trust": {
   "put": {
    "operationId": "setPromptTrust",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "Approve or block one prompt, or limit it to groups",
    "description": "Approval accepts the form that the latest version's sources show now. A block holds for every version.",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "name": "prompt",
      "example": "plan_trip",
      "in": "path",
      "required": true,
      "description": "Its `name`",
      "schema": {
       "type": "string",
       "maxLength": 1000
      }
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/OfferDecision"
       },
       "example": {
        "status": "blocked",
        "reason": "Not needed here"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "How it stands now",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/OfferReview"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/resource-templates/{template}/trust": {
   "put": {
    "operationId": "setResourceTemplateTrust",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "Approve or block one resource template, or limit it to groups",
    "description": "Approval accepts the form that the latest version's sources show now. A block holds for every version.",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "name": "template",
      "example": "station",
      "in": "path",
      "required": true,
      "description": "Its `name`",
      "schema": {
       "type": "string",
       "maxLength": 1000
      }
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/OfferDecision"
       },
       "example": {
        "status": "approved"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "How it stands now",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/OfferReview"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/access": {
   "put": {
    "operationId": "setAccess",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "Set who may see a name",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/AccessRequest"
       },
       "example": {
        "visibility": "organisation"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The access now in force",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Access"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/contact": {
   "put": {
    "operationId": "setContact",
    "tags": [
     "Review"
    ],
    "x-role": "overseer",
    "summary": "Say where the owner of a name is reached",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/Contact"
       },
       "example": {
        "contact": "weather-team@example.com"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The contact now",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Contact"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/explain": {
   "post": {
    "operationId": "explain",
    "tags": [
     "Review"
    ],
    "x-role": "overseer",
    "summary": "Tell why a server is missing from lists, or from a search",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/SearchRequest"
       },
       "example": {
        "query": "weather forecast"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "Each condition and whether the server meets it",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Explanation"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/apply": {
   "post": {
    "operationId": "applyEntries",
    "tags": [
     "Review"
    ],
    "x-role": "overseer",
    "summary": "Make the registry match a batch of entries",
    "description": "Each entry goes in whole or is refused on its own, with the caller's rights. One that matches already writes no event.\n",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/ApplyRequest"
       },
       "example": {
        "set": "travel-servers",
        "entries": [
         {
          "server": {
           "name": "com.example/maps",
           "description": "Finds places and routes",
           "version": "1.0.0"
          }
         }
        ]
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "One result for each entry in order and then for each removal",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ApplyReport"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/move": {
   "post": {
    "operationId": "moveServer",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "Move a name into another team's namespace",
    "description": "The new name gets the latest version with its approvals, access and decisions on tools. The old one stays served,\nand is deprecated with the new one as its successor.\n",
    "parameters": [
     {
      "name": "serverName",
      "in": "path",
      "required": true,
      "description": "The name. In a URL its slash is written `%2F`, which this page does for you.",
      "example": "com.example/maps",
      "schema": {
       "type": "string"
      }
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/Move"
       },
       "example": {
        "to": "com.example.travel/routes"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The old name and the new",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Succession"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/deprecation": {
   "put": {
    "operationId": "deprecate",
    "tags": [
     "Review"
    ],
    "x-role": "publisher",
    "summary": "Deprecate every version of a name, and name its successor",
    "parameters": [
     {
      "name": "serverName",
      "in": "path",
      "required": true,
      "description": "The name. In a URL its slash is written `%2F`, which this page does for you.",
      "example": "com.example/maps",
      "schema": {
       "type": "string"
      }
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/Deprecation"
       },
       "example": {
        "successor": "com.example.travel/routes"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The name and its successor",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Succession"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/hold": {
   "put": {
    "operationId": "setHold",
    "tags": [
     "Review"
    ],
    "x-role": "overseer",
    "summary": "Take a whole name out of service, or put it back",
    "description": "An owner can place a hold. Only a reviewer lifts or softens one. A name has one hold for each cause, and a\nrequest lifts one of them, so the answer's `status` tells whether the name is served again.\n",
    "parameters": [
     {
      "name": "serverName",
      "in": "path",
      "required": true,
      "description": "The name. In a URL its slash is written `%2F`, which this page does for you.",
      "example": "com.example/maps",
      "schema": {
       "type": "string"
      }
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/HoldRequest"
       },
       "example": {
        "status": "suspended",
        "reason": "Under investigation"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The hold and the other names that use the same remotes",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/HoldResult"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/package-blocks": {
   "get": {
    "operationId": "listPackageBlocks",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "List the blocked packages",
    "responses": {
     "200": {
      "description": "Every block",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/PackageBlockList"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "post": {
    "operationId": "blockPackage",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "Block a package",
    "description": "No version that uses it is served from then on, whenever it is published. The same block again takes a new\nreason if it has one, and confirms one that is marked `misread`.\n",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/PackageBlockRequest"
       },
       "example": {
        "registryType": "npm",
        "identifier": "@example/withdrawn-mcp",
        "reason": "Withdrawn by its authors"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The block and the names that use the package",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/PackageBlockResult"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/package-blocks/{id}": {
   "get": {
    "operationId": "getPackageBlock",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "Get a block with what it covers now",
    "parameters": [
     {
      "name": "id",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string"
      },
      "example": "block_42331d7efa0bea5f"
     }
    ],
    "responses": {
     "200": {
      "description": "The block, and the names and releases that it covers",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/PackageBlockResult"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "delete": {
    "operationId": "liftPackageBlock",
    "tags": [
     "Deleting"
    ],
    "x-role": "reviewer",
    "summary": "Lift a block on a package",
    "parameters": [
     {
      "name": "id",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string"
      },
      "example": "block_42331d7efa0bea5f"
     }
    ],
    "responses": {
     "200": {
      "description": "The lifted block and the names that it covered",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/PackageBlockResult"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/synopsis": {
   "put": {
    "operationId": "attachSynopsis",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "Give a mirrored name a synopsis",
    "description": "**The example needs a server that is mirrored from an upstream.**\n\nIt applies to every version, future ones too. A version with other remotes then waits for review.",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/DeclaredSynopsis"
       },
       "example": {
        "summary": "Forecasts the weather for a city",
        "exampleGoals": [
         "Will it rain in Lisbon tomorrow?"
        ],
        "authorisation": {
         "supportedModes": [
          "api_key"
         ]
        },
        "dataHandling": {
         "classification": "public"
        }
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The synopsis as stored",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/DeclaredSynopsis"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/search": {
   "post": {
    "operationId": "search",
    "tags": [
     "Discovery"
    ],
    "x-role": "anonymous",
    "summary": "Find the servers that can serve a goal",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/SearchRequest"
       },
       "example": {
        "query": "Will it rain in Lisbon tomorrow?",
        "limit": 3
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The best matches first",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/SearchResult"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "get": {
    "operationId": "searchByParameters",
    "tags": [
     "Discovery"
    ],
    "x-role": "anonymous",
    "summary": "The same search, with flat parameters",
    "description": "Repeat a parameter, or use commas, to give a list. An unknown parameter or an empty filter is refused.",
    "x-closed-query": true,
    "parameters": [
     {
      "name": "q",
      "in": "query",
      "allowEmptyValue": true,
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "query",
      "in": "query",
      "allowEmptyValue": true,
      "description": "The same as `q`",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "split",
      "in": "query",
      "schema": {
       "type": "boolean"
      }
     },
     {
      "name": "domain",
      "in": "query",
      "allowEmptyValue": true,
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "action",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "environment",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "dataResidency",
      "in": "query",
      "schema": {
       "type": "array",
       "items": {
        "type": "string"
       }
      }
     },
     {
      "name": "identityMode",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "maxRisk",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "maxClassification",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "containsPersonalData",
      "in": "query",
      "schema": {
       "type": "boolean"
      }
     },
     {
      "name": "categories",
      "in": "query",
      "schema": {
       "type": "array",
       "items": {
        "type": "string"
       }
      }
     },
     {
      "name": "tags",
      "in": "query",
      "schema": {
       "type": "array",
       "items": {
        "type": "string"
       }
      }
     },
     {
      "name": "health",
      "in": "query",
      "schema": {
       "type": "array",
       "items": {
        "type": "string"
       }
      }
     },
     {
      "name": "collection",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "limit",
      "in": "query",
      "schema": {
       "type": "integer"
      }
     },
     {
      "name": "offset",
      "in": "query",
      "schema": {
       "type": "integer"
      }
     },
     {
      "name": "facets",
      "in": "query",
      "schema": {
       "type": "boolean"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The best matches first",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/SearchResult"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/search/tools": {
   "post": {
    "operationId": "searchTools",
    "tags": [
     "Discovery"
    ],
    "x-role": "anonymous",
    "summary": "Find the tools that can serve a goal",
    "description": "Among those that the caller may inspect, or that `gateway.allow` lets the caller call.",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/SearchRequest"
       },
       "example": {
        "query": "the forecast for a city",
        "limit": 3
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The best matches first",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ToolSearchResult"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/search/feedback": {
   "post": {
    "operationId": "sendFeedback",
    "tags": [
     "Discovery"
    ],
    "x-role": "reader",
    "summary": "Say that a server served a goal, so that later searches find it",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/Feedback"
       },
       "example": {
        "query": "Do I need an umbrella today?",
        "serverId": "com.example/weather"
       }
      }
     }
    },
    "responses": {
     "204": {
      "description": "It was received"
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}": {
   "get": {
    "operationId": "getSynopsis",
    "tags": [
     "Discovery"
    ],
    "x-role": "reader",
    "summary": "Get the synopsis of a server's latest version",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "responses": {
     "200": {
      "description": "The synopsis",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Synopsis"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/discover": {
   "get": {
    "operationId": "discover",
    "tags": [
     "Discovery"
    ],
    "x-role": "reader",
    "summary": "Get what it takes to ask for one narrow token and to check the live tools",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "name": "probe",
      "in": "query",
      "description": "`false` answers from what is stored, however old the last probe is",
      "schema": {
       "type": "boolean"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The present health and the approved facts of each remote",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Discovery"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/memory/revalidate": {
   "post": {
    "operationId": "revalidateMemory",
    "tags": [
     "Discovery"
    ],
    "x-role": "reader",
    "summary": "Check remembered capabilities before they are used again",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/RevalidationRequest"
       },
       "example": {
        "records": [
         {
          "serverId": "com.example/weather",
          "capabilityVersion": "1"
         }
        ]
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "One result for each record in order",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Revalidation"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/wording": {
   "post": {
    "operationId": "getApprovedWording",
    "tags": [
     "Discovery"
    ],
    "x-role": "reader",
    "summary": "Get the approved text of live tools, prompts and resource templates that differ from it only in wording",
    "description": "The answer holds only those whose shape the caller has sent, so it needs no inspector.",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/WordingRequest"
       },
       "example": {
        "url": "https://weather.example.com/mcp",
        "shapeDigests": []
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The approved definitions",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Offers"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/allowlists/{product}": {
   "get": {
    "operationId": "getAllowList",
    "tags": [
     "Discovery"
    ],
    "x-role": "anonymous",
    "summary": "Get a product's managed list of what is served to the caller",
    "x-closed-query": true,
    "parameters": [
     {
      "name": "product",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string",
       "enum": [
        "copilot",
        "claude-code",
        "cursor",
        "kiro"
       ]
      },
      "example": "claude-code"
     },
     {
      "name": "collection",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "gateway",
      "in": "query",
      "description": "Leave out the remotes that the hosted gateway does not serve",
      "schema": {
       "type": "boolean"
      }
     },
     {
      "name": "direct",
      "in": "query",
      "description": "Without the hosted gateway",
      "schema": {
       "type": "boolean"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The file as the product takes it",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/AllowList"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/allowlists/{product}/report": {
   "get": {
    "operationId": "getAllowListReport",
    "tags": [
     "Discovery"
    ],
    "x-role": "anonymous",
    "summary": "Get that list, and what was left out of it",
    "x-closed-query": true,
    "parameters": [
     {
      "name": "product",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string",
       "enum": [
        "copilot",
        "claude-code",
        "cursor",
        "kiro"
       ]
      },
      "example": "claude-code"
     },
     {
      "name": "collection",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "gateway",
      "in": "query",
      "description": "Leave out the remotes that the hosted gateway does not serve",
      "schema": {
       "type": "boolean"
      }
     },
     {
      "name": "direct",
      "in": "query",
      "description": "Without the hosted gateway",
      "schema": {
       "type": "boolean"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "Both",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/AllowListReport"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/collections/{collectionId}": {
   "put": {
    "operationId": "putCollection",
    "tags": [
     "Collections"
    ],
    "x-role": "reviewer",
    "summary": "Create or change a collection",
    "parameters": [
     {
      "name": "collectionId",
      "example": "travel",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string",
       "maxLength": 64,
       "pattern": "^[a-z0-9][a-z0-9._-]*$",
       "x-must": "be lower-case letters, digits, dots and dashes"
      }
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/CollectionRequest"
       },
       "example": {
        "title": "Travel",
        "include": [
         "com.example/*"
        ]
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The collection",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Collection"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "get": {
    "operationId": "getCollection",
    "tags": [
     "Collections"
    ],
    "x-role": "reader",
    "summary": "Get a collection",
    "parameters": [
     {
      "name": "collectionId",
      "example": "travel",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string",
       "maxLength": 64,
       "pattern": "^[a-z0-9][a-z0-9._-]*$",
       "x-must": "be lower-case letters, digits, dots and dashes"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The collection",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Collection"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "delete": {
    "operationId": "deleteCollection",
    "tags": [
     "Deleting"
    ],
    "x-role": "reviewer",
    "summary": "Delete a collection",
    "parameters": [
     {
      "name": "collectionId",
      "example": "travel",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string",
       "maxLength": 64,
       "pattern": "^[a-z0-9][a-z0-9._-]*$",
       "x-must": "be lower-case letters, digits, dots and dashes"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The deleted collection",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Collection"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/connections/{serverName}": {
   "get": {
    "operationId": "getConnection",
    "tags": [
     "Gateway"
    ],
    "x-role": "reader",
    "summary": "Tell how you reach a server through the gateway",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "name": "ticket",
      "in": "query",
      "description": "From the link that the gateway gave",
      "schema": {
       "type": "string",
       "maxLength": 20000
      }
     }
    ],
    "responses": {
     "200": {
      "description": "Its URL there, and the login that it needs",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/GatewayAccess"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs the hosted gateway, with a rule of `gateway.allow` for this server.**"
   },
   "put": {
    "operationId": "putApiKey",
    "tags": [
     "Gateway"
    ],
    "x-role": "reader",
    "summary": "Store your own API key for a server, and whatever else its entry asks for",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/ApiKeyRequest"
       },
       "example": {
        "apiKey": "your-key-for-that-server"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The connection",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Connection"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs the hosted gateway, with a rule of `gateway.allow` for this server.**"
   },
   "delete": {
    "operationId": "deleteConnection",
    "tags": [
     "Gateway"
    ],
    "x-role": "reader",
    "summary": "Delete your account at a server",
    "x-closed-query": true,
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "name": "user",
      "in": "query",
      "description": "For an admin: another user's id",
      "schema": {
       "type": "string"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The one that was deleted",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ConnectionList"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs the hosted gateway, with a rule of `gateway.allow` for this server.**"
   }
  },
  "/v0.1/x/internal.lookout/ways-in": {
   "get": {
    "operationId": "getGatewayWayIn",
    "tags": [
     "Gateway"
    ],
    "x-role": "reader",
    "summary": "Get the hosted gateway's endpoint for all servers, or for a collection",
    "x-closed-query": true,
    "parameters": [
     {
      "name": "collection",
      "in": "query",
      "schema": {
       "type": "string"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The ways in",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/WaysIn"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs the hosted gateway.**"
   }
  },
  "/v0.1/x/internal.lookout/connections/{serverName}/sign-in": {
   "post": {
    "operationId": "beginSignIn",
    "tags": [
     "Gateway"
    ],
    "x-role": "reader",
    "summary": "Begin to connect your account at a server by OAuth",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/SignInRequest"
       },
       "example": {}
      }
     }
    },
    "responses": {
     "200": {
      "description": "Where to send the browser",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/SignInPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs a server that signs people in by OAuth.**"
   }
  },
  "/v0.1/x/internal.lookout/sign-ins": {
   "post": {
    "operationId": "finishSignIn",
    "tags": [
     "Gateway"
    ],
    "x-role": "reader",
    "summary": "Finish a sign-in that you began",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/SignInAnswer"
       },
       "example": {
        "query": "code=from-the-issuer&state=from-the-sign-in"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The connection",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Connection"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs the answer of a server's issuer.**"
   }
  },
  "/v0.1/x/internal.lookout/usage/calls": {
   "get": {
    "operationId": "listCalls",
    "tags": [
     "Gateway"
    ],
    "x-role": "overseer",
    "summary": "List the calls through the gateway, newest first",
    "parameters": [
     {
      "name": "server",
      "in": "query",
      "description": "A name in which * stands for anything",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "tool",
      "in": "query",
      "description": "Likewise",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "caller",
      "in": "query",
      "description": "An id or a name",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "callerId",
      "in": "query",
      "description": "An id only, which no name can pass for",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "rule",
      "in": "query",
      "description": "Only the calls that this rule matched. With `*`, all that a rule matched or found something in",
      "schema": {
       "type": "string",
       "pattern": "^(\\*|[a-z0-9._-]{1,64})$",
       "x-must": "be a rule's id or *"
      }
     },
     {
      "name": "since",
      "in": "query",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     },
     {
      "name": "until",
      "in": "query",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     },
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/CallPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "post": {
    "operationId": "reportCalls",
    "tags": [
     "Gateway"
    ],
    "x-role": "reader",
    "summary": "Add the calls of a gateway on the caller's machine to the log",
    "description": "They are marked as the caller's own word. A call that is sent twice is logged once.",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/CallReport"
       },
       "example": {
        "calls": [
         {
          "id": "0b0e7f0c-6a51-4d0b-9d5e-3f6f3f0f6a11",
          "agoMs": 900,
          "serverId": "com.example/weather",
          "method": "tools/call",
          "tool": "get_forecast",
          "outcome": "ok",
          "ms": 120
         }
        ]
       }
      }
     }
    },
    "responses": {
     "204": {
      "description": "Noted"
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/rules/{id}": {
   "put": {
    "operationId": "putRule",
    "tags": [
     "Rules"
    ],
    "x-role": "reviewer",
    "summary": "Create or replace a call rule",
    "parameters": [
     {
      "name": "id",
      "example": "only-docs",
      "in": "path",
      "required": true,
      "schema": {
       "$ref": "#/components/schemas/RuleId"
      }
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/CallRuleRequest"
       },
       "example": {
        "servers": [
         "com.example/*"
        ],
        "tools": [
         "get_*"
        ],
        "when": "has(args.city) && args.city == 'Atlantis'",
        "effect": "deny"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The rule",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/CallRule"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "get": {
    "operationId": "getRule",
    "tags": [
     "Rules"
    ],
    "x-role": "reviewer",
    "summary": "Get a call rule",
    "parameters": [
     {
      "name": "id",
      "example": "only-docs",
      "in": "path",
      "required": true,
      "schema": {
       "$ref": "#/components/schemas/RuleId"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The rule",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/CallRule"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "delete": {
    "operationId": "deleteRule",
    "tags": [
     "Deleting"
    ],
    "x-role": "reviewer",
    "summary": "Delete a call rule",
    "parameters": [
     {
      "name": "id",
      "example": "only-docs",
      "in": "path",
      "required": true,
      "schema": {
       "$ref": "#/components/schemas/RuleId"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The deleted rule",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/CallRule"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/rule-tests": {
   "post": {
    "operationId": "testRules",
    "tags": [
     "Rules"
    ],
    "x-role": "reviewer",
    "summary": "Judge a sample call",
    "description": "No server and no hook is asked, and nothing is stored.",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/RuleTest"
       },
       "example": {
        "serverId": "com.example/weather",
        "tool": "get_forecast",
        "arguments": {
         "city": "Atlantis"
        }
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "What the rules would do",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/RuleTestResult"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/own-rules": {
   "post": {
    "operationId": "getOwnRules",
    "tags": [
     "Rules"
    ],
    "x-role": "reader",
    "summary": "Get the rules that apply to the caller at some servers",
    "description": "For a gateway that runs on the caller's machine.",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/OwnRulesRequest"
       },
       "example": {
        "servers": [
         "com.example/weather"
        ]
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "A server that the caller may not see is left out",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/OwnRules"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/seen": {
   "get": {
    "operationId": "getSeen",
    "tags": [
     "Rules"
    ],
    "x-role": "reader",
    "summary": "Tell what the caller has been given in the last hour",
    "responses": {
     "200": {
      "description": "As rules see it",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Seen"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "post": {
    "operationId": "noteSeen",
    "tags": [
     "Rules"
    ],
    "x-role": "reader",
    "summary": "Note that the caller has been given data by a server",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/SeenNote"
       },
       "example": {
        "serverId": "com.example/weather",
        "untrusted": false
       }
      }
     }
    },
    "responses": {
     "204": {
      "description": "Noted"
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/confirmations": {
   "get": {
    "operationId": "listConfirmations",
    "tags": [
     "Rules"
    ],
    "x-role": "reader",
    "summary": "List the calls that wait for the caller's answer, and the caller's own",
    "responses": {
     "200": {
      "description": "The newest 200, without their arguments",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ConfirmationList"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "post": {
    "operationId": "claimConfirmation",
    "tags": [
     "Rules"
    ],
    "x-role": "reader",
    "summary": "Use up the confirmations of a call, or ask for them",
    "description": "For a gateway that runs on the caller's machine.",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/ConfirmationClaim"
       },
       "example": {
        "serverId": "com.example/weather",
        "method": "tools/call",
        "name": "get_forecast",
        "arguments": "{}",
        "rules": [
         "only-docs"
        ]
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "Whether the call may be sent now",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ConfirmationStanding"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/confirmations/{id}": {
   "get": {
    "operationId": "getConfirmation",
    "tags": [
     "Rules"
    ],
    "x-role": "reader",
    "summary": "Get a call that needs a confirmation",
    "parameters": [
     {
      "name": "id",
      "example": "from-the-link",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string",
       "maxLength": 64
      }
     }
    ],
    "responses": {
     "200": {
      "description": "With its arguments while it waits",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Confirmation"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs the id of a call that waits for a confirmation.**"
   },
   "put": {
    "operationId": "decideConfirmation",
    "tags": [
     "Rules"
    ],
    "x-role": "reader",
    "summary": "Confirm or decline a call",
    "parameters": [
     {
      "name": "id",
      "example": "from-the-link",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string",
       "maxLength": 64
      }
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/ConfirmationDecision"
       },
       "example": {
        "status": "declined"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The decision",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Confirmation"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs the id of a call that waits for a confirmation.**"
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/access-requests": {
   "post": {
    "operationId": "requestAccess",
    "tags": [
     "Rules"
    ],
    "x-role": "reader",
    "summary": "Ask to call a server through the hosted gateway",
    "description": "**The example needs a rule of `gateway.allow` with `onRequest`.**\n\nIt is a conflict while an earlier request for that server waits.",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/AccessReason"
       },
       "example": {
        "reason": "Planning the field trips"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The request",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ServerAccessRequest"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/access-requests/{id}": {
   "put": {
    "operationId": "decideAccessRequest",
    "tags": [
     "Rules"
    ],
    "x-role": "reader",
    "summary": "Grant, decline or end a request for access",
    "description": "**The example needs the id of another person's request.**\n\nThe server's owner or a reviewer decides. Whoever asked can end it.",
    "parameters": [
     {
      "name": "id",
      "example": 1,
      "in": "path",
      "required": true,
      "schema": {
       "type": "integer",
       "minimum": 1,
       "maximum": 9007199254740991
      }
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/AccessRequestDecision"
       },
       "example": {
        "status": "granted"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The request",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ServerAccessRequest"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/keys": {
   "post": {
    "operationId": "createKey",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Create a key",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/KeyRequest"
       },
       "example": {
        "name": "travel-agent",
        "roles": [
         "reader"
        ],
        "groups": [
         "travel"
        ]
       }
      }
     }
    },
    "responses": {
     "201": {
      "description": "The key, which is shown this once",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/NewKey"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "get": {
    "operationId": "listKeys",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "List the keys",
    "responses": {
     "200": {
      "description": "The keys without their secrets",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/KeyList"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/keys/{id}/rotation": {
   "post": {
    "operationId": "rotateKey",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Give a key a new secret",
    "description": "The key keeps its id and rights. Its former secret works through the overlap, and any before that ends now.\n",
    "parameters": [
     {
      "name": "id",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string"
      },
      "example": "the-new-key"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/KeyRotation"
       },
       "example": {
        "overlapSeconds": 3600
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The new secret is shown this once",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/NewKey"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/keys/{id}/trace": {
   "get": {
    "operationId": "traceKey",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Find what a key leaves behind, also once it is deleted",
    "parameters": [
     {
      "name": "id",
      "in": "path",
      "required": true,
      "description": "Of a key or a person, or `admin`",
      "schema": {
       "type": "string"
      },
      "example": "the-new-key"
     }
    ],
    "responses": {
     "200": {
      "description": "What is known of it. Its changes, reads and calls are in their logs, under this id",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/KeyTrace"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/import": {
   "post": {
    "operationId": "importEntries",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Import a batch of entries",
    "description": "An entry is a server.json, an entry of the official API, an exported one, or `{packageBlock}` from an export. The\nbody may have 16 MiB, for the sake of pins. Each entry succeeds or is refused on its own. A stored version's text is never overwritten. Of an export's decisions on what is stored already, those that\nnarrow are applied, and each other one is an issue with the reference `not-applied`. An export of 0.2.0 or earlier\nhas no package blocks, so each of its entries that uses a package gets the issue `no-blocks`.\n",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/ImportRequest"
       },
       "example": {
        "dryRun": true,
        "entries": [
         {
          "name": "com.example/trains",
          "description": "Finds trains",
          "version": "1.0.0"
         }
        ]
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "One result for each entry in order",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ImportReport"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/signing-keys": {
   "post": {
    "operationId": "rotateSigningKey",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Replace the key that signs Lookout's tokens and assertions",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/SigningKeyRotation"
       },
       "example": {}
      }
     }
    },
    "responses": {
     "201": {
      "description": "The new key",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/SigningKey"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs the hosted gateway.**"
   }
  },
  "/v0.1/x/internal.lookout/people": {
   "get": {
    "operationId": "listPeople",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "List the people who have signed in or sent a token, by name",
    "parameters": [
     {
      "name": "search",
      "in": "query",
      "description": "A part of a name, an email or an id, in any letter case",
      "schema": {
       "type": "string",
       "maxLength": 1000
      }
     },
     {
      "name": "blocked",
      "in": "query",
      "schema": {
       "type": "boolean"
      }
     },
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/PeoplePage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/people/{id}": {
   "get": {
    "operationId": "getPerson",
    "tags": [
     "Administration"
    ],
    "x-role": "reader",
    "summary": "Show a person's clients, keys and accounts",
    "description": "**The example needs the id of a person who has signed in.**\n\nYour own, or for an admin anyone's.",
    "parameters": [
     {
      "name": "id",
      "in": "path",
      "required": true,
      "description": "`ISSUER#SUB`, as in the audit trail, or `me`",
      "schema": {
       "type": "string",
       "maxLength": 1000
      },
      "example": "https://sso.corp.example#ada"
     }
    ],
    "responses": {
     "200": {
      "description": "The person",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/PersonDetails"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/people/{id}/block": {
   "put": {
    "operationId": "blockPerson",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Block a person, and end their tokens, clients, keys, accounts and calls",
    "parameters": [
     {
      "name": "id",
      "in": "path",
      "required": true,
      "description": "`ISSUER#SUB`, as in the audit trail, or `me`",
      "schema": {
       "type": "string",
       "maxLength": 1000
      },
      "example": "https://sso.corp.example#ada"
     }
    ],
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/PersonBlockRequest"
       },
       "example": {
        "reason": "Has left the company"
       }
      }
     }
    },
    "responses": {
     "200": {
      "description": "The person, and what has ended",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/BlockedPerson"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs the id of a person who has signed in.**"
   },
   "delete": {
    "operationId": "unblockPerson",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Let a person sign in again. What the block ended stays ended",
    "parameters": [
     {
      "name": "id",
      "in": "path",
      "required": true,
      "description": "`ISSUER#SUB`, as in the audit trail, or `me`",
      "schema": {
       "type": "string",
       "maxLength": 1000
      },
      "example": "https://sso.corp.example#ada"
     }
    ],
    "responses": {
     "200": {
      "description": "The person",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Person"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs the id of a person who has signed in.**"
   }
  },
  "/v0.1/x/internal.lookout/people/{id}/clients/{clientId}": {
   "delete": {
    "operationId": "endClient",
    "tags": [
     "Administration"
    ],
    "x-role": "reader",
    "summary": "End a client's tokens, and the consent to it",
    "description": "**The example needs the id of a person who has signed in.**\n\nYour own, or for an admin anyone's.",
    "parameters": [
     {
      "name": "id",
      "in": "path",
      "required": true,
      "description": "`ISSUER#SUB`, as in the audit trail, or `me`",
      "schema": {
       "type": "string",
       "maxLength": 1000
      },
      "example": "https://sso.corp.example#ada"
     },
     {
      "name": "clientId",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string"
      },
      "example": "one-of-their-clients"
     }
    ],
    "responses": {
     "200": {
      "description": "The client",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/AllowedClient"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/personal-keys": {
   "post": {
    "operationId": "createPersonalKey",
    "tags": [
     "Administration"
    ],
    "x-role": "reader",
    "summary": "Create a key that acts as you",
    "description": "**The example needs a person's sign-in in place of a key.**\n\nIt takes a token from Lookout's own sign-in. No key can make one.",
    "requestBody": {
     "required": true,
     "content": {
      "application/json": {
       "schema": {
        "$ref": "#/components/schemas/PersonalKeyRequest"
       },
       "example": {
        "name": "nightly-report",
        "servers": [
         "com.example/weather"
        ]
       }
      }
     }
    },
    "responses": {
     "201": {
      "description": "The key, which is shown this once",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/NewKey"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/personal-keys/{id}": {
   "delete": {
    "operationId": "deletePersonalKey",
    "tags": [
     "Administration"
    ],
    "x-role": "reader",
    "summary": "Delete a key that you made for yourself, or that an admin made for you",
    "parameters": [
     {
      "name": "id",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string"
      },
      "example": "key_of-yours"
     }
    ],
    "responses": {
     "200": {
      "description": "The deleted key",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Key"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "description": "**The example needs a person's sign-in and the id of their key.**"
   }
  },
  "/v0.1/x/internal.lookout/search/learned": {
   "get": {
    "operationId": "getLearned",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Count what search has learned, by server and by caller",
    "parameters": [
     {
      "name": "limit",
      "in": "query",
      "schema": {
       "type": "integer",
       "minimum": 1,
       "maximum": 10000,
       "default": 20
      }
     }
    ],
    "responses": {
     "200": {
      "description": "Those with the most goals first",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Learned"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "delete": {
    "operationId": "forgetLearned",
    "tags": [
     "Deleting"
    ],
    "x-role": "admin",
    "summary": "Forget what was learned of a server or from a caller",
    "x-closed-query": true,
    "parameters": [
     {
      "name": "server",
      "in": "query",
      "description": "A name in which * stands for anything",
      "schema": {
       "type": "string"
      },
      "example": "com.example/weather"
     },
     {
      "name": "caller",
      "in": "query",
      "description": "A caller's id",
      "schema": {
       "type": "string"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "How many goals went",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Forgotten"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/keys/{id}": {
   "delete": {
    "operationId": "deleteKey",
    "tags": [
     "Deleting"
    ],
    "x-role": "admin",
    "summary": "Delete a key, every token exchanged for it, and what search has learned from it",
    "parameters": [
     {
      "name": "id",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string"
      },
      "example": "the-new-key"
     }
    ],
    "responses": {
     "200": {
      "description": "The deleted key",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Key"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/access-requests": {
   "get": {
    "operationId": "listAccessRequests",
    "tags": [
     "Rules"
    ],
    "x-role": "reader",
    "summary": "List the caller's own requests for access, and those for the servers that the caller looks after",
    "parameters": [
     {
      "name": "status",
      "in": "query",
      "schema": {
       "$ref": "#/components/schemas/AccessRequestStatus"
      }
     },
     {
      "name": "server",
      "in": "query",
      "description": "A name in which * stands for anything",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "own",
      "in": "query",
      "description": "Only the caller's own",
      "schema": {
       "type": "boolean"
      }
     },
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     }
    ],
    "responses": {
     "200": {
      "description": "A page, newest first",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/AccessRequestPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/connectors": {
   "get": {
    "operationId": "listConnectors",
    "tags": [
     "Discovery"
    ],
    "x-role": "reader",
    "summary": "List what to show of each server before login",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ConnectorPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/audit": {
   "get": {
    "operationId": "listAudit",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "List who changed what, newest first",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     },
     {
      "name": "actor",
      "in": "query",
      "description": "The id or the name of a key or of a token's subject. `*text*` finds part of a name, in any letter case",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "name",
      "in": "query",
      "description": "A server's name in which * stands for anything. In `*text*`, letter case does not matter",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "actorId",
      "in": "query",
      "description": "Exactly this id, whatever others are named",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "since",
      "in": "query",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     },
     {
      "name": "until",
      "in": "query",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/AuditPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/audit/reads": {
   "get": {
    "operationId": "listReads",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "List who searched or read what, newest first",
    "description": "A caller's reads of the audit trail, the keys, people, usage, and others' goals and requests are each logged at most once a minute by a replica.\n",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     },
     {
      "name": "actor",
      "in": "query",
      "description": "The id or the name of a key or of a token's subject. `*text*` finds part of a name, in any letter case",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "name",
      "in": "query",
      "description": "A server's name in which * stands for anything. In `*text*`, letter case does not matter",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "actorId",
      "in": "query",
      "description": "Exactly this id, whatever others are named",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "since",
      "in": "query",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     },
     {
      "name": "until",
      "in": "query",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ReadPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/collections": {
   "get": {
    "operationId": "listCollections",
    "tags": [
     "Collections"
    ],
    "x-role": "reader",
    "summary": "List the collections",
    "responses": {
     "200": {
      "description": "All of them",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/CollectionList"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/collections/{collectionId}/v0.1/servers": {
   "get": {
    "operationId": "listCollectionServers",
    "tags": [
     "Collections"
    ],
    "x-role": "anonymous",
    "summary": "List a collection's approved versions",
    "description": "As `/v0.1/servers`. A change of the patterns counts as an update of each version, and brings tombstones for those that left.",
    "parameters": [
     {
      "name": "collectionId",
      "example": "travel",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string",
       "maxLength": 64,
       "pattern": "^[a-z0-9][a-z0-9._-]*$",
       "x-must": "be lower-case letters, digits, dots and dashes"
      }
     },
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     },
     {
      "name": "search",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "version",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "updated_since",
      "in": "query",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     },
     {
      "$ref": "#/components/parameters/includeDeleted"
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/EntryPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/collections/{collectionId}/v0.1/servers/{serverName}/versions": {
   "get": {
    "operationId": "listCollectionVersions",
    "tags": [
     "Collections"
    ],
    "x-role": "anonymous",
    "summary": "List the versions of a server in a collection",
    "parameters": [
     {
      "name": "collectionId",
      "example": "travel",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string",
       "maxLength": 64,
       "pattern": "^[a-z0-9][a-z0-9._-]*$",
       "x-must": "be lower-case letters, digits, dots and dashes"
      }
     },
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/includeDeleted"
     }
    ],
    "responses": {
     "200": {
      "description": "All of them in one page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/EntryPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/collections/{collectionId}/v0.1/servers/{serverName}/versions/{version}": {
   "get": {
    "operationId": "getCollectionVersion",
    "tags": [
     "Collections"
    ],
    "x-role": "anonymous",
    "summary": "Get one version of a server in a collection",
    "parameters": [
     {
      "name": "collectionId",
      "example": "travel",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string",
       "maxLength": 64,
       "pattern": "^[a-z0-9][a-z0-9._-]*$",
       "x-must": "be lower-case letters, digits, dots and dashes"
      }
     },
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/version"
     },
     {
      "$ref": "#/components/parameters/includeDeleted"
     }
    ],
    "responses": {
     "200": {
      "description": "The version",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Entry"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/connections": {
   "get": {
    "operationId": "listConnections",
    "tags": [
     "Gateway"
    ],
    "x-role": "reader",
    "summary": "List your accounts at servers",
    "x-closed-query": true,
    "parameters": [
     {
      "name": "user",
      "in": "query",
      "description": "For an admin: another user's id",
      "schema": {
       "type": "string"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "All of them",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ConnectionList"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   },
   "delete": {
    "operationId": "deleteConnections",
    "tags": [
     "Gateway"
    ],
    "x-role": "reader",
    "summary": "Delete all of your accounts at servers, or a leaver's",
    "x-closed-query": true,
    "parameters": [
     {
      "name": "user",
      "in": "query",
      "description": "For an admin: another user's id",
      "schema": {
       "type": "string"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "Those that were deleted",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ConnectionList"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/tools": {
   "get": {
    "operationId": "getTools",
    "tags": [
     "Discovery"
    ],
    "x-role": "reader",
    "summary": "Get the approved tool definitions",
    "description": "For inspectors, reviewers and the server's owners.",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "responses": {
     "200": {
      "description": "The pinned tools together with the declared ones",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ServerTools"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/tools": {
   "get": {
    "operationId": "listTools",
    "tags": [
     "Discovery"
    ],
    "x-role": "inspector",
    "summary": "List the approved tool definitions of all servers",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ToolPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/health": {
   "get": {
    "operationId": "getHealthHistory",
    "tags": [
     "Discovery"
    ],
    "x-role": "reader",
    "summary": "Get the last changes of a server's health",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "responses": {
     "200": {
      "description": "Oldest first",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/HealthHistory"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/validate": {
   "post": {
    "operationId": "probeServer",
    "tags": [
     "Review"
    ],
    "x-role": "overseer",
    "summary": "Probe a server's remotes now",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     }
    ],
    "responses": {
     "200": {
      "description": "What each remote shows and how that differs from its pin",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ProbeReport"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/changes": {
   "get": {
    "operationId": "listChanges",
    "tags": [
     "Discovery"
    ],
    "x-role": "reader",
    "summary": "Follow the catalogue as this caller sees it, in commit order",
    "description": "A version stands in the feed once, at its last change. Without a cursor the feed starts from the beginning.\n`nextCursor` is always given. 410 means \"start again\": the database was restored, or the caller's rights changed.\n",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     },
     {
      "name": "from",
      "in": "query",
      "description": "Where to start without a cursor. `now` passes over all but the last write so far",
      "schema": {
       "type": "string",
       "enum": [
        "beginning",
        "now"
       ]
      }
     },
     {
      "name": "wait",
      "in": "query",
      "description": "Seconds to hold the request while there is nothing new; never more than 30",
      "schema": {
       "type": "integer",
       "minimum": 0
      }
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ChangePage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/sync": {
   "post": {
    "operationId": "sync",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Ask for the upstreams to be mirrored now",
    "description": "An upstream's `syncing` in the status is true until it is done.",
    "parameters": [
     {
      "name": "upstream",
      "in": "query",
      "description": "Only the one of this name",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "full",
      "in": "query",
      "description": "Read everything and remove what has vanished",
      "schema": {
       "type": "boolean"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The state",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/RegistryStatus"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/whoami": {
   "get": {
    "operationId": "whoami",
    "tags": [
     "Administration"
    ],
    "x-role": "authenticated",
    "summary": "Tell who the caller is",
    "responses": {
     "200": {
      "description": "The caller",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Whoami"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/health": {
   "get": {
    "operationId": "getHealth",
    "tags": [
     "Official"
    ],
    "x-role": "none",
    "summary": "Tell whether the process is alive",
    "responses": {
     "200": {
      "description": "Alive",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Liveness"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": []
   }
  },
  "/v0.1/ping": {
   "get": {
    "operationId": "ping",
    "tags": [
     "Official"
    ],
    "x-role": "none",
    "summary": "Ping",
    "responses": {
     "200": {
      "description": "Pong",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Pong"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": []
   }
  },
  "/v0.1/version": {
   "get": {
    "operationId": "getBuild",
    "tags": [
     "Official"
    ],
    "x-role": "none",
    "summary": "Tell which build this is",
    "responses": {
     "200": {
      "description": "The build",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Build"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": []
   }
  },
  "/v0.1/x/internal.lookout/status": {
   "get": {
    "operationId": "getStatus",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Tell how the registry and its background work stand",
    "responses": {
     "200": {
      "description": "The state",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/RegistryStatus"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/reindex": {
   "post": {
    "operationId": "reindex",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Ask for the search indexes to be rebuilt",
    "description": "Search goes on meanwhile. `search.rebuilding` in the status is true until it is done.",
    "responses": {
     "200": {
      "description": "The state",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/RegistryStatus"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/diagnosis": {
   "get": {
    "operationId": "diagnose",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Check the deployment, and tell what to mend",
    "responses": {
     "200": {
      "description": "The checks",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Diagnosis"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/backup": {
   "get": {
    "operationId": "getBackup",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Get the whole database as of one moment, for `lookout restore`",
    "responses": {
     "200": {
      "description": "Gzipped JSON Lines",
      "content": {
       "application/gzip": {
        "schema": {
         "type": "string"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/ready": {
   "get": {
    "operationId": "getReadiness",
    "tags": [
     "Administration"
    ],
    "x-role": "none",
    "summary": "Tell whether this replica should be sent requests",
    "description": "503 while it starts, stops or cannot reach its database.",
    "responses": {
     "200": {
      "description": "Ready",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Readiness"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": []
   }
  },
  "/metrics": {
   "get": {
    "operationId": "getMetrics",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Get this replica's Prometheus metrics",
    "description": "LOOKOUT_METRICS_KEY opens this too.",
    "responses": {
     "200": {
      "description": "The text format",
      "content": {
       "text/plain": {
        "schema": {
         "type": "string"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/openapi.yaml": {
   "get": {
    "operationId": "getApiDocument",
    "tags": [
     "Administration"
    ],
    "x-role": "none",
    "summary": "Get this document",
    "responses": {
     "200": {
      "description": "OpenAPI 3.1",
      "content": {
       "application/yaml": {
        "schema": {
         "type": "string"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": []
   }
  },
  "/.well-known/oauth-protected-resource": {
   "get": {
    "operationId": "getResourceMetadata",
    "tags": [
     "Administration"
    ],
    "x-role": "none",
    "summary": "Tell where to get a token for the REST API (RFC 9728)",
    "responses": {
     "200": {
      "description": "The metadata",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ResourceMetadata"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": []
   }
  },
  "/.well-known/oauth-protected-resource/mcp": {
   "get": {
    "operationId": "getMcpResourceMetadata",
    "tags": [
     "Administration"
    ],
    "x-role": "none",
    "summary": "Tell where to get a token for `/mcp` (RFC 9728)",
    "responses": {
     "200": {
      "description": "The metadata",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ResourceMetadata"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": []
   }
  },
  "/v0.1/x/internal.lookout/console": {
   "get": {
    "operationId": "getConsoleSettings",
    "tags": [
     "Administration"
    ],
    "x-role": "none",
    "summary": "Tell a browser how it can sign in",
    "responses": {
     "200": {
      "description": "The ways in",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ConsoleSettings"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    },
    "security": []
   }
  },
  "/v0.1/x/internal.lookout/servers": {
   "get": {
    "operationId": "listNames",
    "tags": [
     "Review"
    ],
    "x-role": "overseer",
    "summary": "List the names that the caller looks after, served or not",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     },
     {
      "name": "pattern",
      "in": "query",
      "description": "A name in which `*` stands for anything",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "attention",
      "in": "query",
      "description": "Only names in use that are suspended, have drifted, have a failing remote or a known advisory, or are cut off by a package block",
      "schema": {
       "type": "boolean"
      }
     },
     {
      "name": "unchecked",
      "in": "query",
      "description": "Only names with a remote that has not been probed",
      "schema": {
       "type": "boolean"
      }
     },
     {
      "name": "failing",
      "in": "query",
      "description": "Only names with a failing remote",
      "schema": {
       "type": "boolean"
      }
     },
     {
      "name": "set",
      "in": "query",
      "description": "Only names with a live version that this set applied",
      "schema": {
       "type": "string"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/NamePage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/activity": {
   "get": {
    "operationId": "getActivity",
    "tags": [
     "Review"
    ],
    "x-role": "reviewer",
    "summary": "Wait until anything changes, served or not",
    "parameters": [
     {
      "name": "after",
      "in": "query",
      "description": "Wait up to 25 seconds for another position",
      "schema": {
       "type": "integer"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "How far the audit trail reaches",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Activity"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/withheld": {
   "get": {
    "operationId": "listWithheld",
    "tags": [
     "Review"
    ],
    "x-role": "overseer",
    "summary": "List the versions that the caller looks after and that are not served",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/EntryPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/rules": {
   "get": {
    "operationId": "listRules",
    "tags": [
     "Rules"
    ],
    "x-role": "reviewer",
    "summary": "List the call rules",
    "responses": {
     "200": {
      "description": "All of them",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/CallRuleList"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/usage/rules": {
   "get": {
    "operationId": "getRuleUsage",
    "tags": [
     "Rules"
    ],
    "x-role": "reviewer",
    "summary": "Count the calls that each rule has matched",
    "parameters": [
     {
      "name": "since",
      "in": "query",
      "description": "7 days ago unless given",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "By rule, effect and mode",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/RuleUsage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/search/unmet": {
   "get": {
    "operationId": "listUnmetGoals",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "List the goals that most often found nothing or only weak matches, grouped by meaning",
    "description": "Empty where `readLog.keepQueries` is off.",
    "parameters": [
     {
      "name": "days",
      "in": "query",
      "schema": {
       "type": "integer",
       "minimum": 1,
       "maximum": 3650,
       "default": 30
      }
     },
     {
      "name": "limit",
      "in": "query",
      "schema": {
       "type": "integer",
       "minimum": 1,
       "maximum": 100,
       "default": 20
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The commonest first",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/UnmetGoals"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/categories": {
   "get": {
    "operationId": "listCategories",
    "tags": [
     "Discovery"
    ],
    "x-role": "anonymous",
    "summary": "List the capability categories",
    "responses": {
     "200": {
      "description": "The fixed list",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/CategoryList"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/export": {
   "get": {
    "operationId": "exportEntries",
    "tags": [
     "Administration"
    ],
    "x-role": "admin",
    "summary": "Export every version with its synopsis, trust, access and pins, and the package blocks",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/ExportPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/usage": {
   "get": {
    "operationId": "getUsage",
    "tags": [
     "Gateway"
    ],
    "x-role": "overseer",
    "summary": "Count the calls through the gateway by server, tool, caller and day",
    "x-closed-query": true,
    "parameters": [
     {
      "name": "server",
      "in": "query",
      "description": "A name in which * stands for anything",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "tool",
      "in": "query",
      "description": "Likewise",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "caller",
      "in": "query",
      "description": "An id or a name",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "since",
      "in": "query",
      "description": "30 days ago unless given",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     },
     {
      "name": "until",
      "in": "query",
      "schema": {
       "type": "string",
       "format": "date-time"
      }
     },
     {
      "name": "limit",
      "in": "query",
      "description": "Rows in each list",
      "schema": {
       "type": "integer",
       "minimum": 1,
       "maximum": 10000
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The busiest first. An owner gets its own servers",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Usage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/v0.1/x/internal.lookout/servers/{serverName}/ways-in": {
   "get": {
    "operationId": "getWaysIn",
    "tags": [
     "Discovery"
    ],
    "x-role": "anonymous",
    "summary": "Get what the caller's editor should be given for a server",
    "x-closed-query": true,
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "name": "version",
      "in": "query",
      "description": "The latest unless given",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "direct",
      "in": "query",
      "description": "Without the hosted gateway",
      "schema": {
       "type": "boolean"
      }
     },
     {
      "name": "gateway",
      "in": "query",
      "description": "Fail unless the hosted gateway serves it to the caller",
      "schema": {
       "type": "boolean"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "The ways in",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/WaysIn"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/gallery/v0.1/servers": {
   "get": {
    "operationId": "listGalleryServers",
    "tags": [
     "Discovery"
    ],
    "x-role": "anonymous",
    "summary": "List the servers as an editor's gallery should install them",
    "description": "As `/v0.1/servers`, but an entry has only those of its ways in that Copilot's allow list admits.",
    "parameters": [
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     },
     {
      "name": "search",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "version",
      "in": "query",
      "schema": {
       "type": "string"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/EntryPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/gallery/v0.1/servers/{serverName}/versions/{version}": {
   "get": {
    "operationId": "getGalleryVersion",
    "tags": [
     "Discovery"
    ],
    "x-role": "anonymous",
    "summary": "Get one version as the gallery lists it",
    "parameters": [
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/version"
     }
    ],
    "responses": {
     "200": {
      "description": "The version",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Entry"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/gallery/collections/{collectionId}/v0.1/servers": {
   "get": {
    "operationId": "listCollectionGalleryServers",
    "tags": [
     "Collections"
    ],
    "x-role": "anonymous",
    "summary": "List a collection's part of the gallery",
    "parameters": [
     {
      "name": "collectionId",
      "example": "travel",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string"
      }
     },
     {
      "$ref": "#/components/parameters/cursor"
     },
     {
      "$ref": "#/components/parameters/limit"
     },
     {
      "name": "search",
      "in": "query",
      "schema": {
       "type": "string"
      }
     },
     {
      "name": "version",
      "in": "query",
      "schema": {
       "type": "string"
      }
     }
    ],
    "responses": {
     "200": {
      "description": "A page",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/EntryPage"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  },
  "/gallery/collections/{collectionId}/v0.1/servers/{serverName}/versions/{version}": {
   "get": {
    "operationId": "getCollectionGalleryVersion",
    "tags": [
     "Collections"
    ],
    "x-role": "anonymous",
    "summary": "Get one version as a collection's gallery lists it",
    "parameters": [
     {
      "name": "collectionId",
      "example": "travel",
      "in": "path",
      "required": true,
      "schema": {
       "type": "string"
      }
     },
     {
      "$ref": "#/components/parameters/serverName"
     },
     {
      "$ref": "#/components/parameters/version"
     }
    ],
    "responses": {
     "200": {
      "description": "The version",
      "content": {
       "application/json": {
        "schema": {
         "$ref": "#/components/schemas/Entry"
        }
       }
      }
     },
     "default": {
      "$ref": "#/components/responses/Problem"
     }
    }
   }
  }
 },
 "components": {
  "securitySchemes": {
   "bearer": {
    "type": "http",
    "scheme": "bearer",
    "description": "A Lookout key, or a token from Lookout or a configured issuer"
   }
  },
  "parameters": {
   "serverName": {
    "name": "serverName",
    "in": "path",
    "required": true,
    "description": "The name. In a URL its slash is written `%2F`, which this page does for you.",
    "example": "com.example/weather",
    "schema": {
     "type": "string"
    }
   },
   "version": {
    "name": "version",
    "in": "path",
    "required": true,
    "example": "1.0.0",
    "schema": {
     "type": "string"
    }
   },
   "cursor": {
    "name": "cursor",
    "in": "query",
    "description": "The `nextCursor` of the page before",
    "schema": {
     "type": "string"
    }
   },
   "limit": {
    "name": "limit",
    "in": "query",
    "description": "Items in a page: 30 unless given, and never more than 100",
    "schema": {
     "type": "integer",
     "minimum": 1
    }
   },
   "includeDeleted": {
    "name": "include_deleted",
    "in": "query",
    "schema": {
     "type": "boolean"
    }
   }
  },
  "responses": {
   "Problem": {
    "description": "What went wrong, and where",
    "content": {
     "application/json": {
      "schema": {
       "$ref": "#/components/schemas/Problem"
      }
     }
    }
   }
  },
  "schemas": {
   "Problem": {
    "type": "object",
    "required": [
     "error",
     "title",
     "status",
     "detail",
     "code"
    ],
    "properties": {
     "error": {
      "type": "string",
      "description": "The same as `detail`"
     },
     "title": {
      "type": "string"
     },
     "status": {
      "type": "integer"
     },
     "detail": {
      "type": "string"
     },
     "code": {
      "$ref": "#/components/schemas/ErrorCode"
     },
     "issues": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Issue"
      }
     }
    }
   },
   "ErrorCode": {
    "type": "string",
    "enum": [
     "bad_request",
     "duplicate_version",
     "version_already_exists",
     "unauthenticated",
     "forbidden",
     "not_found",
     "method_not_allowed",
     "conflict",
     "cursor_expired",
     "too_large",
     "unsupported_media_type",
     "invalid",
     "rate_limited",
     "internal",
     "unavailable"
    ]
   },
   "Issue": {
    "type": "object",
    "required": [
     "type",
     "path",
     "message",
     "severity",
     "reference"
    ],
    "properties": {
     "type": {
      "type": "string",
      "enum": [
       "json",
       "schema",
       "semantic",
       "linter"
      ]
     },
     "path": {
      "type": "string",
      "description": "Such as `packages[0].version`; empty for the whole document"
     },
     "message": {
      "type": "string"
     },
     "severity": {
      "type": "string",
      "enum": [
       "error",
       "warning"
      ]
     },
     "reference": {
      "type": "string",
      "description": "The name of the rule"
     }
    }
   },
   "Page": {
    "type": "object",
    "required": [
     "count"
    ],
    "properties": {
     "count": {
      "type": "integer"
     },
     "nextCursor": {
      "type": "string",
      "description": "Left out on the last page"
     }
    }
   },
   "Timestamp": {
    "type": "string",
    "format": "date-time"
   },
   "Strings": {
    "type": "array",
    "items": {
     "type": "string"
    }
   },
   "AccessReason": {
    "type": "object",
    "required": [
     "reason"
    ],
    "additionalProperties": false,
    "properties": {
     "reason": {
      "type": "string",
      "maxLength": 2000,
      "pattern": "\\S",
      "x-must": "say why"
     }
    }
   },
   "AccessRequestStatus": {
    "type": "string",
    "enum": [
     "waiting",
     "granted",
     "declined",
     "ended"
    ]
   },
   "ServerAccessRequest": {
    "type": "object",
    "required": [
     "id",
     "serverId",
     "caller",
     "reason",
     "status",
     "requestedAt"
    ],
    "properties": {
     "id": {
      "type": "integer"
     },
     "serverId": {
      "type": "string"
     },
     "caller": {
      "$ref": "#/components/schemas/Actor"
     },
     "reason": {
      "type": "string"
     },
     "status": {
      "$ref": "#/components/schemas/AccessRequestStatus"
     },
     "requestedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "decidedBy": {
      "$ref": "#/components/schemas/Actor"
     },
     "answer": {
      "type": "string"
     },
     "until": {
      "description": "When a grant ends or ended",
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "AccessRequestPage": {
    "type": "object",
    "required": [
     "requests",
     "metadata"
    ],
    "properties": {
     "requests": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ServerAccessRequest"
      }
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "AccessRequestDecision": {
    "type": "object",
    "required": [
     "status"
    ],
    "additionalProperties": false,
    "properties": {
     "status": {
      "type": "string",
      "enum": [
       "granted",
       "declined",
       "ended"
      ]
     },
     "until": {
      "description": "For a grant: in 7 days unless given, and within a year",
      "$ref": "#/components/schemas/Timestamp"
     },
     "answer": {
      "type": "string",
      "maxLength": 2000,
      "description": "For whoever asked"
     }
    }
   },
   "RevalidationRequest": {
    "type": "object",
    "required": [
     "records"
    ],
    "additionalProperties": false,
    "properties": {
     "records": {
      "type": "array",
      "maxItems": 500,
      "items": {
       "type": "object",
       "required": [
        "serverId",
        "capabilityVersion"
       ],
       "properties": {
        "serverId": {
         "type": "string"
        },
        "capabilityVersion": {
         "type": "string"
        }
       }
      }
     }
    }
   },
   "Revalidation": {
    "type": "object",
    "required": [
     "results"
    ],
    "properties": {
     "results": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "serverId",
        "state"
       ],
       "properties": {
        "serverId": {
         "type": "string"
        },
        "state": {
         "type": "string",
         "enum": [
          "valid",
          "changed",
          "gone"
         ],
         "description": "Revoked, hidden and absent are all `gone`"
        },
        "capabilityMemory": {
         "$ref": "#/components/schemas/MemoryPolicy"
        }
       }
      }
     }
    }
   },
   "Connector": {
    "type": "object",
    "required": [
     "id",
     "name",
     "blurb",
     "categories",
     "modes"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "name": {
      "type": "string"
     },
     "blurb": {
      "type": "string",
      "description": "Built from the category list and never from a publisher's text"
     },
     "categories": {
      "$ref": "#/components/schemas/Strings"
     },
     "modes": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/IdentityMode"
      }
     }
    }
   },
   "ConnectorPage": {
    "type": "object",
    "required": [
     "connectors",
     "metadata"
    ],
    "properties": {
     "connectors": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Connector"
      }
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "CapabilityMatches": {
    "description": "What the tool `capability_search` at `/mcp` returns",
    "type": "object",
    "required": [
     "matches"
    ],
    "properties": {
     "fit": {
      "$ref": "#/components/schemas/Fit"
     },
     "note": {
      "type": "string"
     },
     "steps": {
      "type": "array",
      "items": {
       "type": "object",
       "additionalProperties": true
      }
     },
     "matches": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "serverId",
        "displayName",
        "description"
       ],
       "properties": {
        "fit": {
         "$ref": "#/components/schemas/Fit"
        },
        "serverId": {
         "type": "string"
        },
        "displayName": {
         "type": "string"
        },
        "description": {
         "type": "string"
        },
        "capabilityCategories": {
         "$ref": "#/components/schemas/Strings"
        },
        "risk": {
         "$ref": "#/components/schemas/Risk"
        },
        "productionApproved": {
         "type": "boolean"
        },
        "health": {
         "$ref": "#/components/schemas/HealthStatus"
        },
        "deprecated": {
         "type": "boolean"
        },
        "detailsRestricted": {
         "type": "boolean"
        }
       }
      }
     },
     "semantic": {
      "type": "boolean",
      "description": "False means that only keywords were compared, so other words may find more"
     },
     "total": {
      "type": "integer"
     },
     "facets": {
      "$ref": "#/components/schemas/Facets"
     }
    }
   },
   "CapabilityReference": {
    "type": "object",
    "required": [
     "serverId"
    ],
    "additionalProperties": false,
    "properties": {
     "serverId": {
      "type": "string",
      "description": "From a match, such as com.example/staff-operations"
     }
    }
   },
   "CapabilityDescription": {
    "description": "What the tool `capability_describe` at `/mcp` returns",
    "type": "object",
    "required": [
     "synopsis"
    ],
    "properties": {
     "synopsis": {
      "$ref": "#/components/schemas/Synopsis"
     },
     "discovery": {
      "$ref": "#/components/schemas/Discovery"
     },
     "tools": {
      "type": "array",
      "items": {
       "type": "string"
      },
      "description": "One line a tool, for inspectors"
     }
    }
   },
   "AllowListProduct": {
    "type": "string",
    "enum": [
     "copilot",
     "claude-code",
     "cursor",
     "kiro"
    ]
   },
   "AllowList": {
    "type": "object",
    "additionalProperties": true
   },
   "AllowListReport": {
    "type": "object",
    "required": [
     "list",
     "leftOut"
    ],
    "properties": {
     "list": {
      "$ref": "#/components/schemas/AllowList"
     },
     "leftOut": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "name",
        "version",
        "source",
        "reason",
        "wholeVersion"
       ],
       "properties": {
        "name": {
         "type": "string"
        },
        "version": {
         "type": "string"
        },
        "source": {
         "type": "string"
        },
        "reason": {
         "type": "string"
        },
        "wholeVersion": {
         "type": "boolean",
         "description": "Whether the list has no other source of this version either"
        }
       }
      }
     }
    }
   },
   "ApplyRequest": {
    "type": "object",
    "required": [
     "set"
    ],
    "additionalProperties": false,
    "properties": {
     "set": {
      "type": "string",
      "minLength": 1,
      "maxLength": 1000,
      "description": "Names the files that manage these entries"
     },
     "entries": {
      "type": "array",
      "maxItems": 100,
      "description": "Each an `AppliedEntry`",
      "items": {}
     },
     "remove": {
      "description": "Names whose versions in the set are to be deleted",
      "type": "array",
      "maxItems": 100,
      "items": {
       "type": "string"
      }
     },
     "prune": {
      "type": "boolean",
      "description": "End the set's decisions on tools that an entry no longer lists"
     },
     "dryRun": {
      "type": "boolean"
     }
    }
   },
   "AppliedEntry": {
    "description": "What is left out stays as it is",
    "type": "object",
    "required": [
     "server"
    ],
    "additionalProperties": false,
    "properties": {
     "$schema": {
      "type": "string"
     },
     "server": {
      "type": "object",
      "additionalProperties": true
     },
     "access": {
      "$ref": "#/components/schemas/Access"
     },
     "contact": {
      "type": "string"
     },
     "tools": {
      "$ref": "#/components/schemas/AppliedDecisions"
     },
     "prompts": {
      "$ref": "#/components/schemas/AppliedDecisions"
     },
     "resourceTemplates": {
      "$ref": "#/components/schemas/AppliedDecisions"
     }
    }
   },
   "AppliedDecisions": {
    "description": "By name",
    "type": "object",
    "maxProperties": 1000,
    "additionalProperties": {
     "type": "object",
     "required": [
      "status"
     ],
     "additionalProperties": false,
     "properties": {
      "status": {
       "type": "string",
       "enum": [
        "approved",
        "blocked"
       ]
      },
      "groups": {
       "$ref": "#/components/schemas/Labels"
      },
      "reason": {
       "type": "string",
       "maxLength": 2000
      },
      "digest": {
       "type": "string",
       "description": "Of the definition to approve. Without it, no definition is."
      }
     }
    }
   },
   "ApplyResult": {
    "type": "object",
    "required": [
     "outcome",
     "changes",
     "issues"
    ],
    "properties": {
     "outcome": {
      "type": "string",
      "enum": [
       "changed",
       "unchanged",
       "refused"
      ]
     },
     "name": {
      "type": "string"
     },
     "version": {
      "type": "string"
     },
     "changes": {
      "$ref": "#/components/schemas/Strings"
     },
     "issues": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Issue"
      }
     }
    }
   },
   "ApplyReport": {
    "type": "object",
    "required": [
     "results"
    ],
    "properties": {
     "results": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ApplyResult"
      }
     }
    }
   },
   "Actor": {
    "type": "object",
    "required": [
     "id",
     "name"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "name": {
      "type": "string"
     }
    }
   },
   "EventType": {
    "type": "string",
    "enum": [
     "published",
     "edited",
     "approved",
     "rejected",
     "revoked",
     "reopened",
     "status",
     "hold",
     "access",
     "offer",
     "synopsis",
     "observed",
     "drift",
     "health",
     "key_created",
     "key_deleted",
     "key_rotated",
     "signed_in",
     "signed_out",
     "rights",
     "consent",
     "person_block",
     "signing_key",
     "config",
     "package_block",
     "advisory",
     "renewal",
     "contact",
     "moved",
     "collection",
     "connection",
     "rule",
     "confirmation_requested",
     "confirmation",
     "access_requested",
     "access_decided",
     "forgotten",
     "backup",
     "export"
    ]
   },
   "AuditEvent": {
    "type": "object",
    "required": [
     "id",
     "at",
     "type",
     "actor"
    ],
    "properties": {
     "id": {
      "type": "integer"
     },
     "at": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "type": {
      "$ref": "#/components/schemas/EventType"
     },
     "actor": {
      "$ref": "#/components/schemas/Actor"
     },
     "name": {
      "type": "string"
     },
     "version": {
      "type": "string"
     },
     "before": {},
     "after": {}
    }
   },
   "AuditPage": {
    "type": "object",
    "required": [
     "events",
     "metadata"
    ],
    "properties": {
     "events": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/AuditEvent"
      }
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "Read": {
    "type": "object",
    "required": [
     "id",
     "at",
     "type",
     "actor",
     "servers"
    ],
    "properties": {
     "id": {
      "type": "integer"
     },
     "at": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "type": {
      "type": "string",
      "enum": [
       "search",
       "discover",
       "tools",
       "export",
       "feedback",
       "audit",
       "keys",
       "people",
       "usage",
       "goals",
       "requests"
      ]
     },
     "actor": {
      "$ref": "#/components/schemas/Actor"
     },
     "query": {
      "type": "string"
     },
     "servers": {
      "$ref": "#/components/schemas/Strings"
     }
    }
   },
   "ReadPage": {
    "type": "object",
    "required": [
     "reads",
     "metadata"
    ],
    "properties": {
     "reads": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Read"
      }
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "NamePatterns": {
    "type": "array",
    "maxItems": 500,
    "items": {
     "type": "string",
     "maxLength": 200,
     "pattern": "^[\\w.-]*[/*][\\w./*-]*$",
     "x-must": "be a server's name, or a pattern such as com.example/*"
    }
   },
   "CollectionPrefixes": {
    "description": "By a server's name, what its tools' names start with at the collection's gateway endpoint",
    "type": "object",
    "maxProperties": 200,
    "additionalProperties": {
     "type": "string",
     "maxLength": 32,
     "pattern": "^[A-Za-z0-9]+([_-][A-Za-z0-9]+)*$",
     "x-must": "be letters and digits, with single - or _ between them"
    }
   },
   "CollectionTools": {
    "description": "By a server's name, the names or patterns of the only tools that the collection's gateway endpoint has of it",
    "type": "object",
    "maxProperties": 200,
    "additionalProperties": {
     "type": "array",
     "maxItems": 200,
     "items": {
      "type": "string",
      "minLength": 1,
      "maxLength": 200
     }
    }
   },
   "CollectionRequest": {
    "type": "object",
    "required": [
     "title",
     "include"
    ],
    "additionalProperties": false,
    "properties": {
     "title": {
      "$ref": "#/components/schemas/Label"
     },
     "include": {
      "$ref": "#/components/schemas/NamePatterns"
     },
     "exclude": {
      "$ref": "#/components/schemas/NamePatterns"
     },
     "prefixes": {
      "$ref": "#/components/schemas/CollectionPrefixes"
     },
     "tools": {
      "$ref": "#/components/schemas/CollectionTools"
     },
     "search": {
      "type": "boolean",
      "description": "Its gateway endpoint offers search in place of the list of its tools"
     },
     "set": {
      "type": "string",
      "maxLength": 1000,
      "description": "The set of files that manages it"
     }
    }
   },
   "Collection": {
    "description": "Only reviewers get its patterns, which may name hidden servers",
    "type": "object",
    "required": [
     "id",
     "title",
     "url"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "title": {
      "type": "string"
     },
     "url": {
      "type": "string",
      "description": "The base URL of its official reads"
     },
     "galleryUrl": {
      "type": "string",
      "description": "The base URL to give an editor's gallery"
     },
     "include": {
      "$ref": "#/components/schemas/Strings"
     },
     "exclude": {
      "$ref": "#/components/schemas/Strings"
     },
     "prefixes": {
      "$ref": "#/components/schemas/CollectionPrefixes"
     },
     "tools": {
      "$ref": "#/components/schemas/CollectionTools"
     },
     "search": {
      "type": "boolean"
     },
     "set": {
      "type": "string"
     }
    }
   },
   "CollectionList": {
    "type": "object",
    "required": [
     "collections"
    ],
    "properties": {
     "collections": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Collection"
      }
     }
    }
   },
   "Confirmation": {
    "type": "object",
    "required": [
     "id",
     "status",
     "caller",
     "serverId",
     "method",
     "name",
     "rules",
     "requestedAt",
     "expiresAt"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "status": {
      "type": "string",
      "enum": [
       "waiting",
       "confirmed",
       "declined",
       "used"
      ]
     },
     "caller": {
      "$ref": "#/components/schemas/Actor"
     },
     "serverId": {
      "type": "string"
     },
     "method": {
      "type": "string"
     },
     "name": {
      "type": "string",
      "description": "Of the tool or the prompt. Empty for a resource"
     },
     "rules": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "id"
       ],
       "properties": {
        "id": {
         "type": "string"
        },
        "message": {
         "type": "string"
        }
       }
      }
     },
     "by": {
      "description": "The groups that decide. Without them the caller does",
      "$ref": "#/components/schemas/Strings"
     },
     "requestedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "expiresAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "decidedBy": {
      "$ref": "#/components/schemas/Actor"
     },
     "arguments": {
      "type": "object",
      "additionalProperties": true
     },
     "whyNot": {
      "type": "string",
      "description": "Why this credential cannot confirm it"
     }
    }
   },
   "ConfirmationList": {
    "type": "object",
    "required": [
     "confirmations"
    ],
    "properties": {
     "confirmations": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Confirmation"
      }
     }
    }
   },
   "ConfirmationDecision": {
    "type": "object",
    "required": [
     "status"
    ],
    "additionalProperties": false,
    "properties": {
     "status": {
      "type": "string",
      "enum": [
       "confirmed",
       "declined"
      ]
     }
    }
   },
   "ConfirmationClaim": {
    "type": "object",
    "required": [
     "serverId",
     "method",
     "name",
     "arguments",
     "rules"
    ],
    "additionalProperties": false,
    "properties": {
     "serverId": {
      "type": "string",
      "maxLength": 200
     },
     "method": {
      "type": "string",
      "enum": [
       "tools/call",
       "prompts/get",
       "resources/read"
      ]
     },
     "name": {
      "type": "string",
      "maxLength": 1000
     },
     "arguments": {
      "type": "string",
      "description": "As JSON"
     },
     "rules": {
      "type": "array",
      "minItems": 1,
      "maxItems": 500,
      "items": {
       "$ref": "#/components/schemas/RuleId"
      }
     }
    }
   },
   "ConfirmationStanding": {
    "type": "object",
    "required": [
     "status"
    ],
    "properties": {
     "status": {
      "type": "string",
      "enum": [
       "confirmed",
       "waiting",
       "declined",
       "impossible"
      ]
     },
     "message": {
      "type": "string",
      "description": "What to tell the caller unless it is confirmed"
     }
    }
   },
   "Connection": {
    "type": "object",
    "required": [
     "serverId",
     "user",
     "kind",
     "connectedAt",
     "usable"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "user": {
      "$ref": "#/components/schemas/Actor"
     },
     "kind": {
      "type": "string",
      "enum": [
       "oauth",
       "api_key"
      ]
     },
     "issuer": {
      "type": "string"
     },
     "scopes": {
      "$ref": "#/components/schemas/Strings"
     },
     "connectedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "usable": {
      "type": "boolean",
      "description": "False where it is known to need connecting again"
     },
     "reason": {
      "type": "string",
      "description": "Why it is not usable, where a setting could have kept it so"
     },
     "revocation": {
      "type": "string",
      "enum": [
       "revoked",
       "not_offered",
       "unconfirmed"
      ],
      "description": "Of an OAuth account that has just been deleted, whether its issuer has revoked its tokens"
     }
    }
   },
   "ConnectionList": {
    "type": "object",
    "required": [
     "connections"
    ],
    "properties": {
     "connections": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Connection"
      }
     }
    }
   },
   "GatewayAccess": {
    "type": "object",
    "required": [
     "serverId",
     "url",
     "login"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "url": {
      "type": "string"
     },
     "login": {
      "type": "string",
      "enum": [
       "none",
       "shared",
       "oauth",
       "api_key"
      ]
     },
     "issuers": {
      "$ref": "#/components/schemas/Strings"
     },
     "inputs": {
      "description": "What you can give for this server. The operator gives the rest",
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/RemoteInput"
      }
     },
     "values": {
      "description": "Those that you have given, and that are no secret",
      "type": "object",
      "additionalProperties": {
       "type": "string"
      }
     },
     "savedSecrets": {
      "description": "The names of the others that you have given",
      "type": "array",
      "items": {
       "type": "string"
      }
     },
     "refusal": {
      "type": "string",
      "description": "Why the gateway cannot call this server for you as you are signed in"
     },
     "connection": {
      "$ref": "#/components/schemas/Connection"
     }
    }
   },
   "RemoteInput": {
    "type": "object",
    "required": [
     "name",
     "isSecret",
     "isRequired"
    ],
    "properties": {
     "name": {
      "type": "string"
     },
     "header": {
      "type": "string",
      "description": "The one that it goes in. Absent for a variable of the URL"
     },
     "description": {
      "type": "string"
     },
     "isSecret": {
      "type": "boolean"
     },
     "isRequired": {
      "type": "boolean"
     },
     "default": {
      "type": "string"
     },
     "choices": {
      "$ref": "#/components/schemas/Strings"
     }
    }
   },
   "ApiKeyRequest": {
    "type": "object",
    "minProperties": 1,
    "additionalProperties": false,
    "properties": {
     "apiKey": {
      "type": "string",
      "minLength": 1,
      "maxLength": 8000,
      "description": "For the first secret header"
     },
     "inputs": {
      "description": "By name. They replace what you gave before, but a saved secret that you leave out stays while the URL does. An empty value clears it",
      "type": "object",
      "maxProperties": 30,
      "additionalProperties": {
       "type": "string",
       "maxLength": 8000
      }
     }
    }
   },
   "SignInRequest": {
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "ticket": {
      "type": "string",
      "maxLength": 20000,
      "description": "From the link that the gateway gave"
     }
    }
   },
   "SignInPage": {
    "type": "object",
    "required": [
     "url"
    ],
    "properties": {
     "url": {
      "type": "string"
     }
    }
   },
   "SignInAnswer": {
    "type": "object",
    "required": [
     "query"
    ],
    "additionalProperties": false,
    "properties": {
     "query": {
      "type": "string",
      "maxLength": 20000,
      "description": "The query with which the issuer sent the browser back"
     }
    }
   },
   "DeclaredSynopsis": {
    "description": "What a publisher says about a server. It goes in `_meta[\"internal.lookout/synopsis\"]`, or under that key in the\npublisher-provided block. Letter case does not matter in the fixed lists, in categories or in regions.\n",
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "summary": {
      "type": "string",
      "minLength": 1,
      "maxLength": 2000
     },
     "owner": {
      "$ref": "#/components/schemas/Owner"
     },
     "capabilityCategories": {
      "$ref": "#/components/schemas/Labels"
     },
     "tags": {
      "$ref": "#/components/schemas/Labels"
     },
     "exampleGoals": {
      "type": "array",
      "maxItems": 20,
      "items": {
       "type": "string",
       "minLength": 1,
       "maxLength": 1000
      }
     },
     "capabilities": {
      "type": "array",
      "maxItems": 200,
      "items": {
       "$ref": "#/components/schemas/Capability"
      }
     },
     "tools": {
      "type": "array",
      "maxItems": 1000,
      "items": {
       "$ref": "#/components/schemas/Tool"
      }
     },
     "authorisation": {
      "$ref": "#/components/schemas/Authorisation"
     },
     "dataHandling": {
      "$ref": "#/components/schemas/DataHandling"
     },
     "environments": {
      "$ref": "#/components/schemas/Labels"
     },
     "volatility": {
      "type": "string",
      "enum": [
       "stable",
       "active",
       "experimental"
      ]
     },
     "documentationUrl": {
      "type": "string",
      "format": "uri",
      "pattern": "^https?://",
      "x-must": "be an http:// or https:// URL",
      "maxLength": 2000
     }
    }
   },
   "Label": {
    "type": "string",
    "minLength": 1,
    "maxLength": 200
   },
   "Labels": {
    "type": "array",
    "maxItems": 100,
    "items": {
     "$ref": "#/components/schemas/Label"
    }
   },
   "Owner": {
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "domain": {
      "$ref": "#/components/schemas/Label"
     },
     "team": {
      "$ref": "#/components/schemas/Label"
     }
    }
   },
   "Capability": {
    "type": "object",
    "additionalProperties": false,
    "required": [
     "id"
    ],
    "properties": {
     "id": {
      "$ref": "#/components/schemas/Label"
     },
     "description": {
      "type": "string",
      "maxLength": 2000
     },
     "operationType": {
      "type": "string",
      "enum": [
       "read",
       "write",
       "delete",
       "admin"
      ]
     },
     "risk": {
      "$ref": "#/components/schemas/Risk"
     },
     "scopes": {
      "$ref": "#/components/schemas/Labels"
     }
    }
   },
   "Risk": {
    "type": "string",
    "enum": [
     "low",
     "medium",
     "high"
    ]
   },
   "Classification": {
    "type": "string",
    "enum": [
     "public",
     "internal",
     "confidential",
     "restricted"
    ]
   },
   "IdentityMode": {
    "type": "string",
    "enum": [
     "none",
     "api_key",
     "delegated_user",
     "workload"
    ]
   },
   "Authorisation": {
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "supportedModes": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/IdentityMode"
      }
     }
    }
   },
   "DataHandling": {
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "classification": {
      "$ref": "#/components/schemas/Classification"
     },
     "residency": {
      "$ref": "#/components/schemas/Labels"
     },
     "containsPersonalData": {
      "type": "boolean"
     }
    }
   },
   "Tool": {
    "description": "An MCP tool definition",
    "type": "object",
    "required": [
     "name"
    ],
    "additionalProperties": true,
    "properties": {
     "name": {
      "type": "string",
      "minLength": 1
     },
     "title": {
      "type": "string"
     },
     "description": {
      "type": "string"
     },
     "inputSchema": {
      "type": "object",
      "additionalProperties": true
     },
     "outputSchema": {
      "type": "object",
      "additionalProperties": true
     },
     "annotations": {
      "type": "object",
      "additionalProperties": true
     }
    }
   },
   "Category": {
    "type": "object",
    "required": [
     "id",
     "label",
     "blurb"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "label": {
      "type": "string"
     },
     "blurb": {
      "type": "string"
     }
    }
   },
   "DiscoverySource": {
    "description": "`cache` is the last probe, `server` a probe made for this request, `config` the document alone",
    "type": "string",
    "enum": [
     "cache",
     "server",
     "config"
    ]
   },
   "Discovery": {
    "type": "object",
    "required": [
     "serverId",
     "source",
     "remotes",
     "capabilityMemory"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "source": {
      "$ref": "#/components/schemas/DiscoverySource"
     },
     "remotes": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/DiscoveredRemote"
      }
     },
     "packages": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/DiscoveredPackage"
      }
     },
     "capabilityMemory": {
      "$ref": "#/components/schemas/MemoryPolicy"
     }
    }
   },
   "DiscoveredSource": {
    "description": "What is approved for this caller at one remote or package",
    "type": "object",
    "required": [
     "url",
     "toolDigests"
    ],
    "properties": {
     "url": {
      "type": "string",
      "description": "A remote's URL, or a package URL such as `pkg:npm/payroll@1.0.2`"
     },
     "supportedVersions": {
      "$ref": "#/components/schemas/Strings"
     },
     "capabilities": {
      "type": "object",
      "additionalProperties": true
     },
     "instructions": {
      "type": "string"
     },
     "authorisation": {
      "$ref": "#/components/schemas/ProtectedResource"
     },
     "toolDigests": {
      "description": "For each approved tool, `sha256:` and the hexadecimal SHA-256 of the RFC 8785 form of its `name`, `title`,\n`description`, `inputSchema`, `outputSchema` and `annotations`, as far as it has them. A tool whose schemas\ncan be written in another order also has the digest of its normal form.\n",
      "type": "array",
      "items": {
       "type": "string"
      }
     },
     "promptDigests": {
      "$ref": "#/components/schemas/Strings"
     },
     "resourceTemplateDigests": {
      "$ref": "#/components/schemas/Strings"
     },
     "withheldNameDigests": {
      "description": "Of `[kind, name]` for each offer that is blocked, or limited to groups that the caller is not in",
      "$ref": "#/components/schemas/Strings"
     },
     "withheldUriPatterns": {
      "description": "The URIs of each such resource template, whether or not the server still lists it",
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/UriPattern"
      }
     },
     "offerMeta": {
      "description": "The approved part of `_meta`, for each offer that has one. `toolDigests` do not cover it",
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/OfferMeta"
      }
     },
     "withoutExtensions": {
      "description": "Announce no extension to the server, which would then show an approved tool in an unapproved shape",
      "type": "boolean"
     }
    }
   },
   "OfferMeta": {
    "type": "object",
    "required": [
     "shapeDigest",
     "digest"
    ],
    "properties": {
     "shapeDigest": {
      "type": "string",
      "description": "Of the offer without its wording"
     },
     "digest": {
      "type": "string",
      "description": "Of the approved keys of its `_meta`, with `ui.visibility` sorted"
     },
     "meta": {
      "description": "What to use where the live `_meta` has no approved digest. The last for a shape counts",
      "type": "object",
      "additionalProperties": true
     }
    }
   },
   "UriPattern": {
    "description": "The parts of a URI template between its variables, each in its plain form and told by its SHA-256",
    "type": "array",
    "items": {
     "type": "object",
     "required": [
      "length",
      "digest"
     ],
     "properties": {
      "length": {
       "type": "integer"
      },
      "digest": {
       "type": "string"
      }
     }
    }
   },
   "DiscoveredRemote": {
    "allOf": [
     {
      "$ref": "#/components/schemas/DiscoveredSource"
     },
     {
      "type": "object",
      "required": [
       "type",
       "health"
      ],
      "properties": {
       "type": {
        "type": "string",
        "enum": [
         "streamable-http",
         "sse"
        ]
       },
       "health": {
        "$ref": "#/components/schemas/Health"
       },
       "headers": {
        "description": "As the entry declares them",
        "$ref": "#/components/schemas/NamedInputs"
       },
       "variables": {
        "description": "Of the URL",
        "$ref": "#/components/schemas/InputVariables"
       }
      }
     }
    ]
   },
   "DiscoveredPackage": {
    "allOf": [
     {
      "$ref": "#/components/schemas/DiscoveredSource"
     },
     {
      "type": "object",
      "required": [
       "registryType",
       "identifier",
       "seen"
      ],
      "properties": {
       "registryType": {
        "type": "string"
       },
       "identifier": {
        "type": "string"
       },
       "version": {
        "type": "string"
       },
       "seen": {
        "type": "boolean",
        "description": "False where its tools are only declared"
       }
      }
     }
    ]
   },
   "MemoryPolicy": {
    "type": "object",
    "required": [
     "capabilityVersion",
     "issuedAt",
     "maxAgeSeconds",
     "inactivityTimeoutSeconds",
     "revalidationRequired",
     "revalidationUri",
     "binding",
     "usage",
     "deleteOn"
    ],
    "properties": {
     "capabilityVersion": {
      "type": "string"
     },
     "issuedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "maxAgeSeconds": {
      "type": "integer"
     },
     "inactivityTimeoutSeconds": {
      "type": "integer"
     },
     "revalidationRequired": {
      "type": "boolean"
     },
     "revalidationUri": {
      "type": "string"
     },
     "binding": {
      "type": "object",
      "required": [
       "workload"
      ],
      "properties": {
       "tenant": {
        "type": "string"
       },
       "workload": {
        "type": "string"
       },
       "user": {
        "type": "string"
       }
      }
     },
     "usage": {
      "type": "string",
      "const": "server_ranking"
     },
     "deleteOn": {
      "type": "array",
      "items": {
       "type": "string",
       "enum": [
        "capability_version_changed",
        "server_trust_revoked",
        "identity_binding_changed"
       ]
      }
     }
    }
   },
   "ServerTools": {
    "type": "object",
    "required": [
     "serverId",
     "source",
     "tools"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "source": {
      "$ref": "#/components/schemas/DiscoverySource"
     },
     "tools": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Tool"
      }
     },
     "prompts": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Offer"
      }
     },
     "resourceTemplates": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Offer"
      }
     },
     "declaredOnly": {
      "description": "The names of the tools that are declared, and were not seen at any source",
      "$ref": "#/components/schemas/Strings"
     }
    }
   },
   "ToolPage": {
    "type": "object",
    "required": [
     "servers",
     "metadata"
    ],
    "properties": {
     "servers": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ServerTools"
      }
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "HealthHistory": {
    "type": "object",
    "required": [
     "serverId",
     "history"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "history": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "at",
        "status"
       ],
       "properties": {
        "at": {
         "$ref": "#/components/schemas/Timestamp"
        },
        "status": {
         "$ref": "#/components/schemas/HealthStatus"
        }
       }
      }
     },
     "remotes": {
      "description": "Each remote as it is now. Absent for a caller who is given the gateway's URL in their place",
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "url",
        "status"
       ],
       "properties": {
        "url": {
         "type": "string"
        },
        "status": {
         "$ref": "#/components/schemas/HealthStatus"
        }
       }
      }
     }
    }
   },
   "ProbeReport": {
    "type": "object",
    "required": [
     "serverId",
     "health",
     "remotes"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "health": {
      "$ref": "#/components/schemas/Health"
     },
     "hold": {
      "$ref": "#/components/schemas/Hold"
     },
     "holds": {
      "$ref": "#/components/schemas/Holds"
     },
     "remotes": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/RemoteReport"
      }
     }
    }
   },
   "FeedItem": {
    "type": "object",
    "required": [
     "type",
     "name",
     "version",
     "at"
    ],
    "properties": {
     "type": {
      "type": "string",
      "enum": [
       "upsert",
       "remove"
      ]
     },
     "name": {
      "type": "string"
     },
     "version": {
      "type": "string"
     },
     "at": {
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "ChangePage": {
    "type": "object",
    "required": [
     "changes",
     "metadata"
    ],
    "properties": {
     "changes": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/FeedItem"
      }
     },
     "metadata": {
      "type": "object",
      "required": [
       "count",
       "nextCursor"
      ],
      "properties": {
       "count": {
        "type": "integer"
       },
       "nextCursor": {
        "type": "string"
       }
      }
     }
    }
   },
   "SyncReport": {
    "type": "object",
    "required": [
     "added",
     "updated",
     "unchanged",
     "refused",
     "problems"
    ],
    "properties": {
     "added": {
      "type": "integer"
     },
     "updated": {
      "type": "integer"
     },
     "unchanged": {
      "type": "integer"
     },
     "refused": {
      "type": "integer"
     },
     "removed": {
      "type": "integer",
      "description": "Versions that had vanished without a tombstone. Absent if none"
     },
     "problems": {
      "type": "array",
      "items": {
       "type": "string"
      },
      "description": "The first few refusals"
     }
    }
   },
   "UpstreamStatus": {
    "type": "object",
    "required": [
     "name",
     "syncing"
    ],
    "properties": {
     "name": {
      "type": "string"
     },
     "syncing": {
      "type": "boolean"
     },
     "lastSuccessAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "lastFullReadAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "nextSyncAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "error": {
      "type": "string",
      "description": "Why the last sync did not finish"
     },
     "lastSync": {
      "$ref": "#/components/schemas/SyncReport"
     }
    }
   },
   "WebhookStatus": {
    "type": "object",
    "required": [
     "name",
     "pending",
     "failures"
    ],
    "properties": {
     "name": {
      "type": "string"
     },
     "pending": {
      "type": "integer",
      "description": "Events not delivered yet"
     },
     "failures": {
      "type": "integer",
      "description": "In a row"
     },
     "lastDeliveredAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "error": {
      "type": "string"
     }
    }
   },
   "Whoami": {
    "allOf": [
     {
      "$ref": "#/components/schemas/Identity"
     },
     {
      "type": "object",
      "properties": {
       "publicUrl": {
        "type": "string",
        "description": "The registry's own address"
       },
       "gatewayUrl": {
        "type": "string",
        "description": "The template of the URL that readers get in place of each remote"
       }
      }
     }
    ]
   },
   "Role": {
    "type": "string",
    "enum": [
     "reader",
     "inspector",
     "publisher",
     "reviewer",
     "admin"
    ]
   },
   "KeyRequest": {
    "type": "object",
    "required": [
     "name",
     "roles"
    ],
    "additionalProperties": false,
    "properties": {
     "name": {
      "$ref": "#/components/schemas/Label"
     },
     "roles": {
      "type": "array",
      "minItems": 1,
      "maxItems": 5,
      "items": {
       "$ref": "#/components/schemas/Role"
      }
     },
     "namespaces": {
      "description": "`com.example` covers `com.example/…` and `com.example.team/…`",
      "type": "array",
      "maxItems": 100,
      "items": {
       "type": "string",
       "maxLength": 200,
       "pattern": "^[a-zA-Z0-9-]+(\\.[a-zA-Z0-9-]+)*$",
       "x-must": "be a namespace such as com.example, with no / or *"
      }
     },
     "groups": {
      "$ref": "#/components/schemas/Labels"
     },
     "tenant": {
      "$ref": "#/components/schemas/Label"
     },
     "autoApprove": {
      "type": "boolean"
     },
     "expiresAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "person": {
      "type": "string",
      "maxLength": 1000,
      "description": "The id of whom it is for. Blocking them deletes it"
     }
    }
   },
   "Key": {
    "type": "object",
    "required": [
     "id",
     "name",
     "roles",
     "namespaces",
     "groups",
     "autoApprove",
     "createdAt"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "name": {
      "type": "string"
     },
     "roles": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Role"
      }
     },
     "namespaces": {
      "$ref": "#/components/schemas/Strings"
     },
     "groups": {
      "$ref": "#/components/schemas/Strings"
     },
     "tenant": {
      "type": "string"
     },
     "autoApprove": {
      "type": "boolean"
     },
     "createdAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "expiresAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "createdBy": {
      "description": "Release 0.1.0 did not record it",
      "$ref": "#/components/schemas/Actor"
     },
     "lastUsedAt": {
      "description": "To the minute",
      "$ref": "#/components/schemas/Timestamp"
     },
     "person": {
      "description": "Whom it is for",
      "$ref": "#/components/schemas/Actor"
     },
     "personal": {
      "type": "boolean",
      "description": "It acts as its person, with the groups, tenant and namespaces that they have now, and no role that they lack"
     },
     "servers": {
      "description": "The only ones that it may call",
      "$ref": "#/components/schemas/Strings"
     },
     "formerSecretExpiresAt": {
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "KeyRotation": {
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "overlapSeconds": {
      "type": "integer",
      "minimum": 0,
      "maximum": 7776000,
      "description": "A day unless given"
     },
     "expiresAt": {
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "NewKey": {
    "allOf": [
     {
      "$ref": "#/components/schemas/Key"
     },
     {
      "type": "object",
      "required": [
       "key"
      ],
      "properties": {
       "key": {
        "type": "string"
       }
      }
     }
    ]
   },
   "KeyTrace": {
    "type": "object",
    "required": [
     "outliving",
     "deletedKeys",
     "learned"
    ],
    "properties": {
     "key": {
      "description": "Absent where the id is no key's",
      "$ref": "#/components/schemas/Key"
     },
     "deleted": {
      "type": "object",
      "required": [
       "at",
       "by"
      ],
      "properties": {
       "at": {
        "$ref": "#/components/schemas/Timestamp"
       },
       "by": {
        "$ref": "#/components/schemas/Actor"
       }
      }
     },
     "person": {
      "description": "The person who has this id, or as whom this personal key acts. The logs and the feedback are under theirs",
      "$ref": "#/components/schemas/Actor"
     },
     "outliving": {
      "description": "The present keys whose secret its holder was shown, directly or by way of other keys",
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "key",
        "how",
        "by"
       ],
       "properties": {
        "key": {
         "$ref": "#/components/schemas/Key"
        },
        "how": {
         "type": "string",
         "enum": [
          "made",
          "rotated"
         ]
        },
        "by": {
         "$ref": "#/components/schemas/Actor"
        }
       }
      }
     },
     "deletedKeys": {
      "description": "Such keys that have been deleted since. What they did remains",
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Actor"
      }
     },
     "learned": {
      "description": "Its feedback that steers searches now",
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "serverId"
       ],
       "properties": {
        "serverId": {
         "type": "string"
        },
        "tool": {
         "type": "string"
        },
        "goal": {
         "type": "string"
        }
       }
      }
     }
    }
   },
   "KeyList": {
    "type": "object",
    "required": [
     "keys"
    ],
    "properties": {
     "keys": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Key"
      }
     }
    }
   },
   "Identity": {
    "type": "object",
    "required": [
     "id",
     "name",
     "roles",
     "namespaces",
     "groups",
     "workload",
     "autoApprove"
    ],
    "properties": {
     "id": {
      "type": "string",
      "description": "A key's id, or a token's issuer and subject. The audit trail names actors by it."
     },
     "name": {
      "type": "string"
     },
     "roles": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Role"
      }
     },
     "namespaces": {
      "$ref": "#/components/schemas/Strings"
     },
     "groups": {
      "$ref": "#/components/schemas/Strings"
     },
     "tenant": {
      "type": "string"
     },
     "workload": {
      "type": "string"
     },
     "user": {
      "type": "string",
      "description": "The subject of a delegated token"
     },
     "autoApprove": {
      "type": "boolean"
     },
     "readOnly": {
      "type": "boolean",
      "description": "True where the token's scopes allow no writing"
     },
     "email": {
      "type": "string"
     },
     "credential": {
      "type": "string",
      "enum": [
       "sign_in",
       "personal_key",
       "issuer_token"
      ],
      "description": "How a person is known. Absent for an admin's keys"
     },
     "servers": {
      "description": "The only ones that a personal key may call",
      "$ref": "#/components/schemas/Strings"
     }
    }
   },
   "Feedback": {
    "type": "object",
    "required": [
     "query",
     "serverId"
    ],
    "additionalProperties": false,
    "properties": {
     "query": {
      "type": "string",
      "pattern": "\\S",
      "maxLength": 20000,
      "x-must": "hold a goal"
     },
     "serverId": {
      "type": "string",
      "maxLength": 1000
     },
     "tool": {
      "type": "string",
      "maxLength": 1000,
      "description": "The name of its tool that served the goal"
     }
    }
   },
   "Learned": {
    "type": "object",
    "required": [
     "on",
     "keepsGoals",
     "counts",
     "servers",
     "callers"
    ],
    "properties": {
     "on": {
      "type": "boolean"
     },
     "keepsGoals": {
      "type": "boolean",
      "description": "False where no goal's text is kept, here or in the log of reads"
     },
     "counts": {
      "type": "object",
      "required": [
       "goals",
       "servers",
       "callers"
      ],
      "properties": {
       "goals": {
        "type": "integer"
       },
       "servers": {
        "type": "integer"
       },
       "callers": {
        "type": "integer"
       }
      }
     },
     "servers": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "serverId",
        "goals"
       ],
       "properties": {
        "serverId": {
         "type": "string"
        },
        "goals": {
         "type": "integer"
        }
       }
      }
     },
     "callers": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "caller",
        "goals",
        "weight"
       ],
       "properties": {
        "caller": {
         "$ref": "#/components/schemas/Actor"
        },
        "goals": {
         "type": "integer"
        },
        "weight": {
         "type": "number",
         "description": "From 1 down to 0, as its feedback proves implausible"
        }
       }
      }
     }
    }
   },
   "Forgotten": {
    "type": "object",
    "required": [
     "forgotten"
    ],
    "properties": {
     "forgotten": {
      "type": "integer"
     }
    }
   },
   "ObservationReport": {
    "type": "object",
    "required": [
     "observation"
    ],
    "additionalProperties": false,
    "properties": {
     "version": {
      "type": "string",
      "description": "The highest that is not deleted unless given"
     },
     "source": {
      "type": "string",
      "description": "A remote's URL, or a package's identifier or URL"
     },
     "package": {
      "description": "What was started, if that is known. It must be one of the version's packages.",
      "type": "object",
      "required": [
       "registryType",
       "identifier"
      ],
      "additionalProperties": false,
      "properties": {
       "registryType": {
        "type": "string"
       },
       "identifier": {
        "type": "string"
       },
       "version": {
        "type": "string"
       }
      }
     },
     "observation": {
      "$ref": "#/components/schemas/Observation"
     },
     "personal": {
      "type": "boolean",
      "description": "The source was read with somebody's own account. Once approved, its offers go only to those whom the server\nshows the same, and are in no search. Its instructions are not stored.\n"
     }
    }
   },
   "ReportResult": {
    "type": "object",
    "required": [
     "serverId",
     "version",
     "changed",
     "waitsForReview",
     "source"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "version": {
      "type": "string"
     },
     "changed": {
      "type": "boolean",
      "description": "Whether it differs from the source's last observation"
     },
     "waitsForReview": {
      "type": "boolean"
     },
     "source": {
      "$ref": "#/components/schemas/RemoteReport"
     }
    }
   },
   "Observation": {
    "description": "What one source was seen to offer. A field that the server did not show is left out.",
    "type": "object",
    "properties": {
     "supportedVersions": {
      "$ref": "#/components/schemas/Strings"
     },
     "capabilities": {
      "type": "object",
      "additionalProperties": true
     },
     "instructions": {
      "type": "string"
     },
     "tools": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Tool"
      }
     },
     "prompts": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Offer"
      }
     },
     "resourceTemplates": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Offer"
      }
     },
     "authorisation": {
      "$ref": "#/components/schemas/ProtectedResource"
     }
    }
   },
   "ProtectedResource": {
    "description": "From the RFC 9728 metadata of a server that answers 401",
    "type": "object",
    "required": [
     "issuers",
     "scopes"
    ],
    "properties": {
     "resource": {
      "type": "string"
     },
     "issuers": {
      "$ref": "#/components/schemas/Strings"
     },
     "scopes": {
      "$ref": "#/components/schemas/Strings"
     }
    }
   },
   "Finding": {
    "description": "Text that may be meant to steer a model",
    "type": "object",
    "required": [
     "id",
     "rule",
     "certainty",
     "path",
     "excerpt"
    ],
    "properties": {
     "id": {
      "type": "string",
      "description": "A hash of the rule, the path and the whole text, so it changes with the text"
     },
     "rule": {
      "type": "string"
     },
     "certainty": {
      "type": "string",
      "enum": [
       "sure",
       "doubtful"
      ]
     },
     "path": {
      "type": "string"
     },
     "excerpt": {
      "type": "string"
     }
    }
   },
   "OfferKind": {
    "type": "string",
    "enum": [
     "tools",
     "prompts",
     "resourceTemplates"
    ]
   },
   "Offer": {
    "description": "A prompt or a resource template, as MCP defines it",
    "type": "object",
    "required": [
     "name"
    ],
    "additionalProperties": true,
    "properties": {
     "name": {
      "type": "string"
     },
     "title": {
      "type": "string"
     },
     "description": {
      "type": "string"
     }
    }
   },
   "Offers": {
    "type": "object",
    "properties": {
     "tools": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Tool"
      }
     },
     "prompts": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Offer"
      }
     },
     "resourceTemplates": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Offer"
      }
     }
    }
   },
   "OfferNames": {
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "tools": {
      "type": "array",
      "maxItems": 1000,
      "items": {
       "type": "string",
       "minLength": 1,
       "maxLength": 1000
      }
     },
     "prompts": {
      "type": "array",
      "maxItems": 1000,
      "items": {
       "type": "string",
       "minLength": 1,
       "maxLength": 1000
      }
     },
     "resourceTemplates": {
      "type": "array",
      "maxItems": 1000,
      "items": {
       "type": "string",
       "minLength": 1,
       "maxLength": 1000
      }
     }
    }
   },
   "OfferDecision": {
    "type": "object",
    "required": [
     "status"
    ],
    "additionalProperties": false,
    "properties": {
     "status": {
      "type": "string",
      "enum": [
       "approved",
       "blocked"
      ]
     },
     "groups": {
      "description": "Only their members find or call it. Left out, the present limit stays. An empty list ends it.",
      "$ref": "#/components/schemas/Labels"
     },
     "digest": {
      "type": "string",
      "description": "The review's digest, that of the offer in the review, or the `sha256:` digest of the definition that is shown.\nThe answer is 409 if what it names has moved. An approval that would accept a finding needs one of the first two.\n"
     },
     "reason": {
      "type": "string",
      "maxLength": 2000
     }
    }
   },
   "OfferReview": {
    "type": "object",
    "required": [
     "kind",
     "name",
     "status",
     "seen",
     "drift",
     "digest"
    ],
    "properties": {
     "kind": {
      "$ref": "#/components/schemas/OfferKind"
     },
     "name": {
      "type": "string"
     },
     "status": {
      "description": "`approved` means in some form. The live one may still have drifted.",
      "type": "string",
      "enum": [
       "approved",
       "blocked",
       "undecided"
      ]
     },
     "seen": {
      "type": "boolean",
      "description": "False where it is only declared, or is no longer shown"
     },
     "drift": {
      "$ref": "#/components/schemas/DriftGrade"
     },
     "findings": {
      "description": "What the scan found in it, and approving or unblocking it would accept",
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Finding"
      }
     },
     "personal": {
      "type": "boolean",
      "description": "True where only people's own accounts were shown it, so that no list or search has it"
     },
     "groups": {
      "$ref": "#/components/schemas/Strings"
     },
     "reason": {
      "type": "string"
     },
     "decidedBy": {
      "type": "string"
     },
     "decidedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "digest": {
      "type": "string"
     }
    }
   },
   "WordingRequest": {
    "type": "object",
    "required": [
     "url",
     "shapeDigests"
    ],
    "additionalProperties": false,
    "properties": {
     "url": {
      "type": "string",
      "description": "Of a remote or a package in the discovery"
     },
     "shapeDigests": {
      "description": "Of each definition without its titles and descriptions. The client library computes them.",
      "type": "array",
      "maxItems": 3000,
      "items": {
       "type": "string"
      }
     }
    }
   },
   "Entry": {
    "type": "object",
    "required": [
     "server",
     "_meta"
    ],
    "properties": {
     "server": {
      "$ref": "#/components/schemas/ServerJson"
     },
     "_meta": {
      "type": "object",
      "required": [
       "io.modelcontextprotocol.registry/official"
      ],
      "additionalProperties": false,
      "properties": {
       "io.modelcontextprotocol.registry/official": {
        "$ref": "#/components/schemas/OfficialMeta"
       },
       "internal.lookout/synopsis": {
        "$ref": "#/components/schemas/Synopsis"
       }
      }
     }
    }
   },
   "OfficialMeta": {
    "description": "A tombstone has only `status` and `isLatest`",
    "type": "object",
    "required": [
     "status",
     "isLatest"
    ],
    "additionalProperties": false,
    "properties": {
     "status": {
      "$ref": "#/components/schemas/Status"
     },
     "statusMessage": {
      "type": "string"
     },
     "statusChangedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "publishedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "updatedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "isLatest": {
      "type": "boolean"
     }
    }
   },
   "Status": {
    "type": "string",
    "enum": [
     "active",
     "deprecated",
     "deleted"
    ]
   },
   "EntryPage": {
    "type": "object",
    "required": [
     "servers",
     "metadata"
    ],
    "properties": {
     "servers": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Entry"
      }
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "StatusChange": {
    "type": "object",
    "required": [
     "status"
    ],
    "properties": {
     "status": {
      "$ref": "#/components/schemas/Status"
     },
     "statusMessage": {
      "type": "string",
      "maxLength": 500
     }
    }
   },
   "StatusChangeResult": {
    "type": "object",
    "required": [
     "updatedCount",
     "servers"
    ],
    "properties": {
     "updatedCount": {
      "type": "integer"
     },
     "servers": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Entry"
      }
     }
    }
   },
   "Validation": {
    "type": "object",
    "required": [
     "valid",
     "issues"
    ],
    "properties": {
     "valid": {
      "type": "boolean"
     },
     "issues": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Issue"
      }
     }
    }
   },
   "KeyExchange": {
    "type": "object",
    "required": [
     "github_token"
    ],
    "properties": {
     "github_token": {
      "type": "string",
      "description": "A Lookout key"
     }
    }
   },
   "RegistryToken": {
    "type": "object",
    "required": [
     "registry_token",
     "expires_at"
    ],
    "properties": {
     "registry_token": {
      "type": "string"
     },
     "expires_at": {
      "type": "integer",
      "description": "Unix seconds"
     }
    }
   },
   "Liveness": {
    "type": "object",
    "required": [
     "status"
    ],
    "properties": {
     "status": {
      "type": "string",
      "const": "ok"
     }
    }
   },
   "Pong": {
    "type": "object",
    "required": [
     "pong"
    ],
    "properties": {
     "pong": {
      "type": "boolean"
     }
    }
   },
   "Build": {
    "type": "object",
    "required": [
     "version",
     "git_commit",
     "build_time"
    ],
    "properties": {
     "version": {
      "type": "string"
     },
     "git_commit": {
      "type": "string"
     },
     "build_time": {
      "type": "string"
     }
    }
   },
   "TokenExchange": {
    "type": "object",
    "required": [
     "oidc_token"
    ],
    "properties": {
     "oidc_token": {
      "type": "string"
     }
    }
   },
   "Readiness": {
    "type": "object",
    "required": [
     "status"
    ],
    "properties": {
     "status": {
      "type": "string",
      "enum": [
       "ready"
      ]
     }
    }
   },
   "Diagnosis": {
    "type": "object",
    "required": [
     "checks"
    ],
    "properties": {
     "checks": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Check"
      }
     }
    }
   },
   "Check": {
    "type": "object",
    "required": [
     "subject",
     "result",
     "finding"
    ],
    "properties": {
     "subject": {
      "type": "string"
     },
     "result": {
      "type": "string",
      "enum": [
       "ok",
       "warning",
       "failure"
      ]
     },
     "finding": {
      "type": "string"
     },
     "remedy": {
      "type": "string"
     }
    }
   },
   "ConsoleSettings": {
    "type": "object",
    "required": [
     "anonymous"
    ],
    "properties": {
     "anonymous": {
      "type": "boolean",
      "description": "Whether there is an anonymous view"
     },
     "gateway": {
      "$ref": "#/components/schemas/GatewayEntrance",
      "description": "Present where the hosted gateway is on"
     },
     "login": {
      "type": "object",
      "description": "Present where Lookout signs people in",
      "required": [
       "issuer"
      ],
      "properties": {
       "issuer": {
        "type": "string",
        "description": "Lookout's own, which is its public URL"
       }
      }
     },
     "oidc": {
      "type": "object",
      "required": [
       "issuer",
       "clientId",
       "scope",
       "parameters"
      ],
      "properties": {
       "issuer": {
        "type": "string"
       },
       "clientId": {
        "type": "string"
       },
       "scope": {
        "type": "string"
       },
       "parameters": {
        "type": "object",
        "additionalProperties": {
         "type": "string"
        }
       }
      }
     }
    }
   },
   "ConfigStatus": {
    "type": "object",
    "description": "Of this replica's config file",
    "required": [
     "loadedAt",
     "needsRestart"
    ],
    "properties": {
     "loadedAt": {
      "type": "string",
      "format": "date-time"
     },
     "error": {
      "type": "string",
      "description": "Why the file on disk is refused. The earlier settings are in force"
     },
     "refusedAt": {
      "description": "The other replicas that refuse their file",
      "$ref": "#/components/schemas/Strings"
     },
     "needsRestart": {
      "type": "array",
      "description": "The changed settings that keep their earlier value until a restart",
      "items": {
       "type": "string"
      }
     }
    }
   },
   "RegistryStatus": {
    "type": "object",
    "required": [
     "database",
     "search",
     "validator",
     "upstreams",
     "webhooks"
    ],
    "properties": {
     "upstreams": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/UpstreamStatus"
      }
     },
     "webhooks": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/WebhookStatus"
      }
     },
     "config": {
      "$ref": "#/components/schemas/ConfigStatus"
     },
     "jobsReplicas": {
      "type": "integer",
      "description": "How many replicas do background work"
     },
     "collector": {
      "$ref": "#/components/schemas/CollectorStatus"
     },
     "setAside": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/SetAside"
      }
     },
     "misreadBlocks": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/PackageBlock"
      }
     },
     "failingJobs": {
      "type": "array",
      "description": "The background jobs whose last round failed, on any replica",
      "items": {
       "type": "object",
       "required": [
        "job",
        "error"
       ],
       "properties": {
        "job": {
         "type": "string"
        },
        "error": {
         "type": "string"
        },
        "replica": {
         "type": "string",
         "description": "Its host and process, unless it is the one that answers"
        }
       }
      }
     },
     "database": {
      "type": "object",
      "required": [
       "kind",
       "servers",
       "versions",
       "awaitingReview"
      ],
      "properties": {
       "kind": {
        "type": "string",
        "enum": [
         "postgresql",
         "embedded"
        ]
       },
       "servers": {
        "type": "integer"
       },
       "versions": {
        "type": "integer"
       },
       "awaitingReview": {
        "type": "integer"
       }
      }
     },
     "search": {
      "type": "object",
      "required": [
       "engine",
       "semantic",
       "pending",
       "rebuilding",
       "embeddings"
      ],
      "properties": {
       "engine": {
        "$ref": "#/components/schemas/SearchEngine"
       },
       "semantic": {
        "type": "boolean"
       },
       "pending": {
        "type": "integer",
        "description": "Changes that search does not show yet, and documents that wait for their vectors"
       },
       "embeddings": {
        "type": "object",
        "required": [
         "pending"
        ],
        "properties": {
         "model": {
          "type": "string"
         },
         "pending": {
          "type": "integer"
         },
         "error": {
          "type": "string",
          "description": "Why a model that is set is not in use"
         }
        }
       },
       "rebuilding": {
        "type": "boolean"
       },
       "error": {
        "type": "string",
        "description": "Why Meilisearch is not in use"
       }
      }
     },
     "validator": {
      "type": "object",
      "required": [
       "remotes",
       "due",
       "health"
      ],
      "properties": {
       "remotes": {
        "type": "integer"
       },
       "due": {
        "type": "integer",
        "description": "Remotes whose probe is due or under way"
       },
       "health": {
        "type": "object",
        "additionalProperties": {
         "type": "integer"
        }
       }
      }
     }
    }
   },
   "CollectorStatus": {
    "type": "object",
    "required": [
     "pending",
     "failures"
    ],
    "properties": {
     "pending": {
      "type": "integer",
      "description": "Events and calls not delivered yet. Calls are counted up to a million"
     },
     "failures": {
      "type": "integer",
      "description": "In a row"
     },
     "lastDeliveredAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "error": {
      "type": "string"
     },
     "retryAt": {
      "description": "After a failure",
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "SetAside": {
    "type": "object",
    "description": "What a queue could not handle, and has passed over",
    "required": [
     "queue",
     "count",
     "items"
    ],
    "properties": {
     "queue": {
      "type": "string"
     },
     "count": {
      "type": "integer"
     },
     "items": {
      "type": "array",
      "description": "The last 100",
      "items": {
       "type": "object",
       "required": [
        "item",
        "reason",
        "at"
       ],
       "properties": {
        "item": {
         "type": "string"
        },
        "reason": {
         "type": "string"
        },
        "at": {
         "$ref": "#/components/schemas/Timestamp"
        }
       }
      }
     }
    }
   },
   "ResourceMetadata": {
    "type": "object",
    "required": [
     "resource"
    ],
    "properties": {
     "resource": {
      "type": "string"
     },
     "resource_name": {
      "type": "string"
     },
     "authorization_servers": {
      "$ref": "#/components/schemas/Strings"
     },
     "scopes_supported": {
      "$ref": "#/components/schemas/Strings"
     },
     "bearer_methods_supported": {
      "$ref": "#/components/schemas/Strings"
     }
    }
   },
   "Contact": {
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "contact": {
      "description": "Left out to remove it",
      "type": "string",
      "maxLength": 200,
      "pattern": "^(https://[!-~]+|[\\w.+-]+@[\\w.-]+|#[\\w.-]+)$",
      "x-must": "be an email address, an https:// URL or a channel such as #platform"
     }
    }
   },
   "Deprecation": {
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "successor": {
      "type": "string",
      "description": "A name that is served to the caller"
     },
     "statusMessage": {
      "type": "string",
      "maxLength": 500
     }
    }
   },
   "Move": {
    "type": "object",
    "required": [
     "to"
    ],
    "additionalProperties": false,
    "properties": {
     "to": {
      "type": "string",
      "maxLength": 200,
      "description": "The new name"
     }
    }
   },
   "Succession": {
    "type": "object",
    "required": [
     "serverId"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "successor": {
      "type": "string"
     }
    }
   },
   "PackageBlockRequest": {
    "type": "object",
    "required": [
     "registryType",
     "identifier"
    ],
    "additionalProperties": false,
    "properties": {
     "registryType": {
      "type": "string",
      "enum": [
       "npm",
       "pypi",
       "nuget",
       "oci",
       "mcpb",
       "cargo"
      ]
     },
     "identifier": {
      "type": "string",
      "minLength": 1,
      "maxLength": 1000
     },
     "versions": {
      "type": "string",
      "minLength": 1,
      "maxLength": 200,
      "description": "Versions, spans or intervals, such as `1.4.0, 1.4.1` or `>=1.4.0, <1.4.3`. All unless given. What is unclear is a 422."
     },
     "reason": {
      "type": "string",
      "maxLength": 2000
     }
    }
   },
   "PackageBlock": {
    "type": "object",
    "required": [
     "id",
     "registryType",
     "identifier",
     "by",
     "at"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "registryType": {
      "type": "string"
     },
     "identifier": {
      "type": "string"
     },
     "versions": {
      "type": "string",
      "description": "As it was written"
     },
     "readAs": {
      "type": "string",
      "description": "How `versions` is read: alternatives joined by `or`, or `*` for all"
     },
     "misread": {
      "type": "string",
      "description": "Where an earlier Lookout read the range otherwise: what holds now, and what to do"
     },
     "reason": {
      "type": "string"
     },
     "by": {
      "type": "string"
     },
     "at": {
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "PackageBlockList": {
    "type": "object",
    "required": [
     "blocks"
    ],
    "properties": {
     "blocks": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/PackageBlock"
      }
     }
    }
   },
   "PackageBlockResult": {
    "type": "object",
    "required": [
     "block",
     "names"
    ],
    "properties": {
     "block": {
      "$ref": "#/components/schemas/PackageBlock"
     },
     "names": {
      "$ref": "#/components/schemas/Strings"
     },
     "releases": {
      "description": "Unless the block was lifted, the releases of the package that stored versions use, inside and outside it",
      "type": "object",
      "required": [
       "covered",
       "others"
      ],
      "properties": {
       "covered": {
        "$ref": "#/components/schemas/Strings"
       },
       "others": {
        "$ref": "#/components/schemas/Strings"
       }
      }
     }
    }
   },
   "AdvisoryStatus": {
    "description": "`none_known` only if the service answered for every package",
    "type": "string",
    "enum": [
     "found",
     "none_known",
     "not_checked"
    ]
   },
   "AdvisorySummary": {
    "description": "Present where an advisory service is configured and the version has packages",
    "type": "object",
    "required": [
     "status",
     "ids"
    ],
    "properties": {
     "status": {
      "$ref": "#/components/schemas/AdvisoryStatus"
     },
     "ids": {
      "$ref": "#/components/schemas/Strings"
     }
    }
   },
   "Advisory": {
    "type": "object",
    "required": [
     "id",
     "malicious"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "summary": {
      "type": "string"
     },
     "malicious": {
      "type": "boolean"
     }
    }
   },
   "AdvisoryCheck": {
    "description": "What is known of one release of a package. Advisories that were found stay listed during an outage.",
    "type": "object",
    "required": [
     "package",
     "status",
     "advisories"
    ],
    "properties": {
     "package": {
      "type": "string"
     },
     "status": {
      "$ref": "#/components/schemas/AdvisoryStatus"
     },
     "reason": {
      "type": "string",
      "description": "Why the last check gave no answer"
     },
     "lasting": {
      "type": "boolean",
      "description": "True where the service cannot check such a package at all"
     },
     "checkedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "advisories": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Advisory"
      }
     }
    }
   },
   "Person": {
    "type": "object",
    "required": [
     "id",
     "name"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "name": {
      "type": "string"
     },
     "fullName": {
      "type": "string"
     },
     "email": {
      "type": "string"
     },
     "lastSeenAt": {
      "description": "To the hour",
      "$ref": "#/components/schemas/Timestamp"
     },
     "block": {
      "type": "object",
      "required": [
       "reason",
       "at",
       "by"
      ],
      "properties": {
       "reason": {
        "type": "string"
       },
       "at": {
        "$ref": "#/components/schemas/Timestamp"
       },
       "by": {
        "$ref": "#/components/schemas/Actor"
       }
      }
     }
    }
   },
   "PeoplePage": {
    "type": "object",
    "required": [
     "people",
     "metadata"
    ],
    "properties": {
     "people": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Person"
      }
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "PersonDetails": {
    "allOf": [
     {
      "$ref": "#/components/schemas/Person"
     },
     {
      "type": "object",
      "required": [
       "clients",
       "keys",
       "connections"
      ],
      "properties": {
       "rights": {
        "description": "By what the provider last said. Absent unless the person is signed in through Lookout",
        "$ref": "#/components/schemas/Identity"
       },
       "clients": {
        "type": "array",
        "items": {
         "$ref": "#/components/schemas/AllowedClient"
        }
       },
       "keys": {
        "type": "array",
        "items": {
         "$ref": "#/components/schemas/Key"
        }
       },
       "connections": {
        "type": "array",
        "items": {
         "$ref": "#/components/schemas/Connection"
        }
       }
      }
     }
    ]
   },
   "PersonBlockRequest": {
    "type": "object",
    "required": [
     "reason"
    ],
    "additionalProperties": false,
    "properties": {
     "reason": {
      "type": "string",
      "maxLength": 2000,
      "pattern": "\\S",
      "x-must": "give a reason"
     }
    }
   },
   "BlockedPerson": {
    "allOf": [
     {
      "$ref": "#/components/schemas/Person"
     },
     {
      "type": "object",
      "required": [
       "ended",
       "connections"
      ],
      "properties": {
       "connections": {
        "description": "The accounts that were deleted",
        "type": "array",
        "items": {
         "$ref": "#/components/schemas/Connection"
        }
       },
       "ended": {
        "type": "object",
        "required": [
         "clients",
         "keys",
         "connections"
        ],
        "properties": {
         "clients": {
          "type": "integer"
         },
         "keys": {
          "type": "integer"
         },
         "connections": {
          "type": "integer"
         }
        }
       }
      }
     }
    ]
   },
   "Permission": {
    "type": "string",
    "enum": [
     "mcp",
     "read",
     "write"
    ],
    "description": "`mcp` is for `/mcp` and the gateway's endpoints. The other two are for the REST API"
   },
   "AllowedClient": {
    "type": "object",
    "required": [
     "id",
     "name",
     "permissions",
     "redirects",
     "allowedAt"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "name": {
      "type": "string",
      "description": "What the client calls itself"
     },
     "permissions": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Permission"
      }
     },
     "redirects": {
      "description": "Where its codes may go without another consent",
      "$ref": "#/components/schemas/Strings"
     },
     "allowedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "lastUsedAt": {
      "description": "When it last got a token",
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "PersonalKeyRequest": {
    "type": "object",
    "required": [
     "name"
    ],
    "additionalProperties": false,
    "properties": {
     "name": {
      "$ref": "#/components/schemas/Label"
     },
     "roles": {
      "description": "Some of your own. All of them unless given, or `reader` with `servers`",
      "type": "array",
      "minItems": 1,
      "maxItems": 5,
      "items": {
       "$ref": "#/components/schemas/Role"
      }
     },
     "servers": {
      "description": "Names or patterns. The key then calls only these, and changes nothing in the registry",
      "type": "array",
      "minItems": 1,
      "maxItems": 100,
      "items": {
       "type": "string",
       "maxLength": 200,
       "pattern": "^[\\w.*-]+(/[\\w.*-]+|\\*)$",
       "x-must": "be a server's name, or a pattern such as com.example/*"
      }
     },
     "expiresAt": {
      "description": "In 30 days unless given, and within 366",
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "SigningKeyRotation": {
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "revoke": {
      "type": "boolean",
      "description": "For a leak: the new key signs at once, and all that the former ones signed is refused"
     }
    }
   },
   "SigningKey": {
    "type": "object",
    "required": [
     "id",
     "signsFrom"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "signsFrom": {
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "Activity": {
    "type": "object",
    "required": [
     "position"
    ],
    "properties": {
     "position": {
      "type": "integer"
     }
    }
   },
   "Decision": {
    "type": "object",
    "required": [
     "by",
     "at",
     "outcome"
    ],
    "properties": {
     "by": {
      "$ref": "#/components/schemas/Actor"
     },
     "at": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "outcome": {
      "type": "string"
     },
     "reason": {
      "type": "string"
     },
     "automatic": {
      "type": "boolean",
      "description": "By a rule, or by its author's right to skip the review"
     },
     "ofEdit": {
      "type": "boolean",
      "description": "True where only an edit was rejected, and the version stayed approved"
     }
    }
   },
   "TrustDecision": {
    "type": "object",
    "required": [
     "status"
    ],
    "additionalProperties": false,
    "properties": {
     "status": {
      "$ref": "#/components/schemas/TrustStatus"
     },
     "digest": {
      "type": "string",
      "description": "From the review. The answer is 409 if the document or an observation has moved, or another has decided. An\napproval that would accept a finding needs it.\n"
     },
     "block": {
      "$ref": "#/components/schemas/OfferNames"
     },
     "access": {
      "description": "Set in the same step, or not at all",
      "$ref": "#/components/schemas/Access"
     },
     "productionApproved": {
      "type": "boolean"
     },
     "reason": {
      "type": "string",
      "maxLength": 2000
     }
    }
   },
   "Hold": {
    "type": "object",
    "required": [
     "status",
     "reason"
    ],
    "properties": {
     "status": {
      "type": "string",
      "enum": [
       "suspended",
       "revoked"
      ]
     },
     "reason": {
      "type": "string"
     }
    }
   },
   "HoldCause": {
    "type": "string",
    "enum": [
     "person",
     "advisory",
     "finding",
     "drift"
    ]
   },
   "Holds": {
    "description": "Every hold on a name. The first is the one shown as `hold`.",
    "type": "array",
    "items": {
     "type": "object",
     "required": [
      "cause",
      "status",
      "reason"
     ],
     "properties": {
      "cause": {
       "$ref": "#/components/schemas/HoldCause"
      },
      "status": {
       "type": "string",
       "enum": [
        "suspended",
        "revoked"
       ]
      },
      "reason": {
       "type": "string"
      }
     }
    }
   },
   "HoldRequest": {
    "type": "object",
    "required": [
     "status"
    ],
    "additionalProperties": false,
    "properties": {
     "status": {
      "type": "string",
      "enum": [
       "suspended",
       "revoked",
       "none"
      ]
     },
     "reason": {
      "type": "string",
      "maxLength": 2000,
      "description": "With `none`, the event has it as `before.liftedBecause`"
     },
     "replace": {
      "type": "boolean",
      "description": "For a reviewer, to soften or reword a person's hold. Otherwise the stricter status and both reasons stay."
     },
     "cause": {
      "description": "With `none`, which hold to lift: the first unless given",
      "$ref": "#/components/schemas/HoldCause"
     },
     "digest": {
      "type": "string",
      "description": "From a review or the list of names. The answer is 409 if this has changed since."
     }
    }
   },
   "HoldResult": {
    "type": "object",
    "required": [
     "serverId",
     "status",
     "sharedRemotes"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "status": {
      "type": "string",
      "enum": [
       "suspended",
       "revoked",
       "none"
      ]
     },
     "reason": {
      "type": "string"
     },
     "holds": {
      "$ref": "#/components/schemas/Holds"
     },
     "digest": {
      "type": "string"
     },
     "sharedRemotes": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/SharedRemote"
      }
     }
    }
   },
   "SharedRemote": {
    "type": "object",
    "required": [
     "url",
     "names"
    ],
    "properties": {
     "url": {
      "type": "string"
     },
     "names": {
      "$ref": "#/components/schemas/Strings"
     }
    }
   },
   "Access": {
    "type": "object",
    "required": [
     "visibility"
    ],
    "additionalProperties": false,
    "properties": {
     "visibility": {
      "type": "string",
      "enum": [
       "public",
       "organisation",
       "restricted"
      ]
     },
     "groups": {
      "$ref": "#/components/schemas/Labels"
     },
     "tenants": {
      "$ref": "#/components/schemas/Labels"
     },
     "detailsRestricted": {
      "type": "boolean"
     }
    }
   },
   "AccessRequest": {
    "type": "object",
    "required": [
     "visibility"
    ],
    "additionalProperties": false,
    "properties": {
     "visibility": {
      "type": "string",
      "enum": [
       "public",
       "organisation",
       "restricted"
      ]
     },
     "groups": {
      "$ref": "#/components/schemas/Labels"
     },
     "tenants": {
      "$ref": "#/components/schemas/Labels"
     },
     "detailsRestricted": {
      "type": "boolean"
     },
     "reason": {
      "type": "string",
      "maxLength": 2000,
      "description": "For the audit trail"
     },
     "digest": {
      "type": "string",
      "description": "From a review or the list of names. The answer is 409 if this has changed since."
     }
    }
   },
   "Change": {
    "description": "One difference. An added value has no `before`, a removed one no `after`.",
    "type": "object",
    "required": [
     "path"
    ],
    "properties": {
     "path": {
      "type": "string"
     },
     "before": {},
     "after": {}
    }
   },
   "Difference": {
    "description": "How a source differs from what is approved",
    "type": "object",
    "required": [
     "path",
     "grade",
     "summary"
    ],
    "properties": {
     "path": {
      "type": "string"
     },
     "grade": {
      "type": "string",
      "enum": [
       "minor",
       "major"
      ]
     },
     "summary": {
      "type": "string"
     },
     "offer": {
      "type": "object",
      "required": [
       "kind",
       "name"
      ],
      "properties": {
       "kind": {
        "$ref": "#/components/schemas/OfferKind"
       },
       "name": {
        "type": "string"
       }
      }
     },
     "before": {},
     "after": {}
    }
   },
   "RemoteReport": {
    "description": "One source, which is a remote or a package",
    "type": "object",
    "required": [
     "type",
     "url",
     "health",
     "pinned",
     "drift",
     "differences",
     "findings",
     "history"
    ],
    "properties": {
     "type": {
      "type": "string"
     },
     "url": {
      "type": "string"
     },
     "health": {
      "$ref": "#/components/schemas/Health"
     },
     "observation": {
      "$ref": "#/components/schemas/Observation"
     },
     "reported": {
      "description": "Who saw the observation, unless the validator did",
      "type": "object",
      "required": [
       "by",
       "at"
      ],
      "properties": {
       "by": {
        "type": "string"
       },
       "at": {
        "$ref": "#/components/schemas/Timestamp"
       }
      }
     },
     "pinned": {
      "type": "boolean"
     },
     "toolsSeen": {
      "type": "boolean",
      "description": "False where the last look got no list of tools, as behind a 401. `drift` is then about what was seen before."
     },
     "unlisted": {
      "type": "array",
      "description": "In a probe's report, the kinds that the server announced and failed to list. Their earlier lists are kept.",
      "items": {
       "$ref": "#/components/schemas/OfferKind"
      }
     },
     "drift": {
      "$ref": "#/components/schemas/DriftGrade"
     },
     "differences": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Difference"
      }
     },
     "findings": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Finding"
      }
     },
     "history": {
      "description": "The last changes in what the remote showed, oldest first",
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "at",
        "fingerprint",
        "changes"
       ],
       "properties": {
        "at": {
         "$ref": "#/components/schemas/Timestamp"
        },
        "fingerprint": {
         "type": "string"
        },
        "by": {
         "type": "string"
        },
        "changes": {
         "$ref": "#/components/schemas/Strings"
        }
       }
      }
     }
    }
   },
   "Review": {
    "type": "object",
    "required": [
     "kind",
     "name",
     "version",
     "trust",
     "submittedAt",
     "authors",
     "digest",
     "server",
     "changes",
     "findings",
     "remotes",
     "packages",
     "offers",
     "holds",
     "cautions",
     "sharedRemotes",
     "warnings",
     "access",
     "productionApproved"
    ],
    "properties": {
     "kind": {
      "type": "string",
      "enum": [
       "version",
       "revision",
       "drift",
       "renewal",
       "settled"
      ],
      "description": "What waits. `settled` means nothing."
     },
     "name": {
      "type": "string"
     },
     "version": {
      "type": "string"
     },
     "trust": {
      "$ref": "#/components/schemas/TrustStatus"
     },
     "reason": {
      "type": "string"
     },
     "submittedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "authors": {
      "$ref": "#/components/schemas/Strings"
     },
     "writtenBy": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Actor"
      }
     },
     "status": {
      "$ref": "#/components/schemas/Status"
     },
     "statusMessage": {
      "type": "string"
     },
     "successor": {
      "type": "string"
     },
     "editRejected": {
      "type": "boolean",
      "description": "True where an edit was rejected, and the approved text stands"
     },
     "decision": {
      "description": "The last one on this version. Not in lists",
      "$ref": "#/components/schemas/Decision"
     },
     "accessDecision": {
      "$ref": "#/components/schemas/Decision"
     },
     "followsRevocation": {
      "description": "For a waiting version, the highest revoked one, unless a higher one has been approved since",
      "type": "object",
      "required": [
       "version"
      ],
      "properties": {
       "version": {
        "type": "string"
       },
       "reason": {
        "type": "string"
       }
      }
     },
     "rejectedEdit": {
      "description": "The text of that edit, and how it differs from the approved one. Not in lists",
      "type": "object",
      "required": [
       "server",
       "changes"
      ],
      "properties": {
       "server": {
        "$ref": "#/components/schemas/ServerJson"
       },
       "synopsis": {
        "$ref": "#/components/schemas/DeclaredSynopsis"
       },
       "changes": {
        "type": "array",
        "items": {
         "$ref": "#/components/schemas/Change"
        }
       }
      }
     },
     "earlierRejection": {
      "description": "The rejected text that a waiting one follows, and what has changed since. A list leaves out `changes`",
      "type": "object",
      "required": [
       "version",
       "decision"
      ],
      "properties": {
       "version": {
        "type": "string"
       },
       "decision": {
        "$ref": "#/components/schemas/Decision"
       },
       "changes": {
        "type": "array",
        "items": {
         "$ref": "#/components/schemas/Change"
        }
       }
      }
     },
     "upstream": {
      "type": "string"
     },
     "digest": {
      "type": "string"
     },
     "server": {
      "$ref": "#/components/schemas/ServerJson"
     },
     "synopsis": {
      "$ref": "#/components/schemas/DeclaredSynopsis"
     },
     "baseVersion": {
      "type": "string",
      "description": "The approved version that `changes` compares with"
     },
     "changes": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Change"
      }
     },
     "findings": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Finding"
      }
     },
     "remotes": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/RemoteReport"
      }
     },
     "packages": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/RemoteReport"
      }
     },
     "offers": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/OfferReview"
      }
     },
     "holds": {
      "$ref": "#/components/schemas/Holds"
     },
     "cautions": {
      "description": "Why it was not approved automatically",
      "$ref": "#/components/schemas/Strings"
     },
     "sharedRemotes": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/SharedRemote"
      }
     },
     "unmetRules": {
      "description": "Why each approval rule did not apply",
      "$ref": "#/components/schemas/Strings"
     },
     "advisories": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/AdvisoryCheck"
      }
     },
     "block": {
      "description": "On the text under review",
      "$ref": "#/components/schemas/PackageBlock"
     },
     "contact": {
      "type": "string"
     },
     "warnings": {
      "$ref": "#/components/schemas/Strings"
     },
     "access": {
      "$ref": "#/components/schemas/Access"
     },
     "hold": {
      "$ref": "#/components/schemas/Hold"
     },
     "productionApproved": {
      "type": "boolean",
      "description": "Whether this version is approved for production, or would be on approval"
     }
    }
   },
   "ReviewPage": {
    "type": "object",
    "required": [
     "reviews",
     "metadata"
    ],
    "properties": {
     "reviews": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Review"
      }
     },
     "total": {
      "type": "integer",
      "description": "On all pages"
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "NameState": {
    "type": "object",
    "required": [
     "name",
     "access",
     "holds",
     "health",
     "drift",
     "digest"
    ],
    "properties": {
     "name": {
      "type": "string"
     },
     "latestVersion": {
      "type": "string"
     },
     "versions": {
      "type": "integer"
     },
     "waiting": {
      "type": "integer",
      "description": "How many of them wait for review"
     },
     "newest": {
      "description": "The version that was published last, served or not",
      "type": "object",
      "required": [
       "version",
       "trust",
       "status"
      ],
      "properties": {
       "version": {
        "type": "string"
       },
       "trust": {
        "$ref": "#/components/schemas/TrustStatus"
       },
       "status": {
        "$ref": "#/components/schemas/Status"
       },
       "edit": {
        "type": "string",
        "enum": [
         "pending",
         "rejected"
        ]
       },
       "reason": {
        "type": "string"
       }
      }
     },
     "blocked": {
      "description": "Of its versions that use a blocked package, the one that was published last",
      "type": "object",
      "required": [
       "version",
       "block"
      ],
      "properties": {
       "version": {
        "type": "string"
       },
       "block": {
        "$ref": "#/components/schemas/PackageBlock"
       }
      }
     },
     "uncheckedRemotes": {
      "description": "Given where the list was asked for with `unchecked`",
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "url"
       ],
       "properties": {
        "url": {
         "type": "string"
        },
        "reason": {
         "type": "string"
        }
       }
      }
     },
     "unseenRemotes": {
      "description": "Those whose last probe got no list of tools, with what that probe found. They may have drifted.",
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "url",
        "status"
       ],
       "properties": {
        "url": {
         "type": "string"
        },
        "status": {
         "$ref": "#/components/schemas/HealthStatus"
        }
       }
      }
     },
     "failingRemotes": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "url"
       ],
       "properties": {
        "url": {
         "type": "string"
        },
        "reason": {
         "type": "string"
        }
       }
      }
     },
     "upstream": {
      "type": "string"
     },
     "contact": {
      "type": "string"
     },
     "access": {
      "$ref": "#/components/schemas/Access"
     },
     "hold": {
      "$ref": "#/components/schemas/Hold"
     },
     "health": {
      "$ref": "#/components/schemas/Health"
     },
     "drift": {
      "$ref": "#/components/schemas/DriftGrade"
     },
     "holds": {
      "$ref": "#/components/schemas/Holds"
     },
     "advisories": {
      "$ref": "#/components/schemas/AdvisorySummary"
     },
     "digest": {
      "type": "string",
      "description": "For a change of its hold or access"
     }
    }
   },
   "NamePage": {
    "type": "object",
    "required": [
     "names",
     "metadata"
    ],
    "properties": {
     "names": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/NameState"
      }
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "Explanation": {
    "type": "object",
    "required": [
     "serverId",
     "listed",
     "matches",
     "checks"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "listed": {
      "type": "boolean"
     },
     "matches": {
      "type": "boolean",
      "description": "Whether it passes every check"
     },
     "checks": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "check",
        "passed",
        "detail"
       ],
       "properties": {
        "check": {
         "type": "string"
        },
        "passed": {
         "type": "boolean"
        },
        "detail": {
         "type": "string"
        }
       }
      }
     }
    }
   },
   "RuleId": {
    "type": "string",
    "maxLength": 64,
    "pattern": "^[a-z0-9][a-z0-9._-]*$",
    "x-must": "be lower-case letters, digits, dots and dashes"
   },
   "RuleEffect": {
    "type": "string",
    "enum": [
     "deny",
     "confirm",
     "redact",
     "warn",
     "waive"
    ]
   },
   "RuleMode": {
    "type": "string",
    "enum": [
     "enforce",
     "report"
    ]
   },
   "FoundKind": {
    "type": "string",
    "enum": [
     "secret",
     "personal_data",
     "instruction"
    ]
   },
   "RuleNames": {
    "type": "array",
    "minItems": 1,
    "maxItems": 100,
    "items": {
     "$ref": "#/components/schemas/Label"
    }
   },
   "CallRuleRequest": {
    "type": "object",
    "required": [
     "servers",
     "effect"
    ],
    "additionalProperties": false,
    "properties": {
     "servers": {
      "minItems": 1,
      "$ref": "#/components/schemas/NamePatterns"
     },
     "tools": {
      "description": "Patterns. Without them it also covers prompts and resources",
      "$ref": "#/components/schemas/RuleNames"
     },
     "groups": {
      "description": "Of the callers to whom it applies",
      "$ref": "#/components/schemas/RuleNames"
     },
     "on": {
      "type": "string",
      "enum": [
       "call",
       "result"
      ]
     },
     "when": {
      "type": "string",
      "minLength": 1,
      "maxLength": 2000,
      "description": "A condition in CEL"
     },
     "effect": {
      "$ref": "#/components/schemas/RuleEffect"
     },
     "by": {
      "description": "The groups of which another person confirms",
      "$ref": "#/components/schemas/RuleNames"
     },
     "mode": {
      "$ref": "#/components/schemas/RuleMode"
     },
     "message": {
      "type": "string",
      "minLength": 1,
      "maxLength": 1000
     },
     "set": {
      "type": "string",
      "maxLength": 1000,
      "description": "The set of files that manages it"
     }
    }
   },
   "CallRule": {
    "type": "object",
    "required": [
     "id",
     "servers",
     "on",
     "effect",
     "mode"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "servers": {
      "minItems": 1,
      "$ref": "#/components/schemas/NamePatterns"
     },
     "tools": {
      "description": "Patterns. Without them it also covers prompts and resources",
      "$ref": "#/components/schemas/RuleNames"
     },
     "groups": {
      "description": "Of the callers to whom it applies",
      "$ref": "#/components/schemas/RuleNames"
     },
     "on": {
      "type": "string",
      "enum": [
       "call",
       "result"
      ]
     },
     "when": {
      "type": "string",
      "minLength": 1,
      "maxLength": 2000,
      "description": "A condition in CEL"
     },
     "effect": {
      "$ref": "#/components/schemas/RuleEffect"
     },
     "by": {
      "description": "The groups of which another person confirms",
      "$ref": "#/components/schemas/RuleNames"
     },
     "mode": {
      "$ref": "#/components/schemas/RuleMode"
     },
     "message": {
      "type": "string",
      "minLength": 1,
      "maxLength": 1000
     },
     "set": {
      "type": "string",
      "maxLength": 1000,
      "description": "The set of files that manages it"
     }
    }
   },
   "CallRuleList": {
    "type": "object",
    "required": [
     "rules"
    ],
    "properties": {
     "rules": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/CallRule"
      }
     }
    }
   },
   "RuleCaller": {
    "type": "object",
    "required": [
     "id",
     "email",
     "groups",
     "tenant"
    ],
    "properties": {
     "id": {
      "type": "string"
     },
     "email": {
      "type": "string"
     },
     "groups": {
      "$ref": "#/components/schemas/Strings"
     },
     "tenant": {
      "type": "string"
     }
    }
   },
   "RuleServer": {
    "description": "From its approved synopsis. A text that is not declared is empty",
    "type": "object",
    "required": [
     "name",
     "risk",
     "productionApproved",
     "classification",
     "residency",
     "containsPersonalData"
    ],
    "properties": {
     "name": {
      "type": "string"
     },
     "risk": {
      "type": "string"
     },
     "productionApproved": {
      "type": "boolean"
     },
     "classification": {
      "type": "string"
     },
     "residency": {
      "$ref": "#/components/schemas/Strings"
     },
     "containsPersonalData": {
      "type": "boolean"
     }
    }
   },
   "Seen": {
    "type": "object",
    "required": [
     "servers",
     "classifications",
     "personalData",
     "untrusted"
    ],
    "properties": {
     "servers": {
      "$ref": "#/components/schemas/Strings"
     },
     "classifications": {
      "$ref": "#/components/schemas/Strings"
     },
     "personalData": {
      "type": "boolean"
     },
     "untrusted": {
      "type": "boolean"
     }
    }
   },
   "SeenNote": {
    "type": "object",
    "required": [
     "serverId",
     "untrusted"
    ],
    "additionalProperties": false,
    "properties": {
     "serverId": {
      "type": "string",
      "maxLength": 200
     },
     "untrusted": {
      "type": "boolean"
     }
    }
   },
   "RuleMatch": {
    "type": "object",
    "required": [
     "rule",
     "effect",
     "mode"
    ],
    "additionalProperties": false,
    "properties": {
     "rule": {
      "$ref": "#/components/schemas/RuleId"
     },
     "effect": {
      "$ref": "#/components/schemas/RuleEffect"
     },
     "mode": {
      "$ref": "#/components/schemas/RuleMode"
     },
     "failed": {
      "type": "boolean",
      "description": "Its condition could not be evaluated, which refuses the call"
     }
    }
   },
   "Judgement": {
    "description": "What the rules made of a call. It holds no argument, result or found value",
    "type": "object",
    "required": [
     "matches",
     "found",
     "uninspected"
    ],
    "additionalProperties": false,
    "properties": {
     "matches": {
      "type": "array",
      "maxItems": 500,
      "items": {
       "$ref": "#/components/schemas/RuleMatch"
      }
     },
     "found": {
      "type": "array",
      "maxItems": 3,
      "items": {
       "$ref": "#/components/schemas/FoundKind"
      }
     },
     "uninspected": {
      "description": "The parts that could not be looked into",
      "type": "array",
      "maxItems": 3,
      "items": {
       "type": "string",
       "enum": [
        "image",
        "audio",
        "binary"
       ]
      }
     }
    }
   },
   "RuleTest": {
    "type": "object",
    "required": [
     "serverId",
     "tool"
    ],
    "additionalProperties": false,
    "properties": {
     "serverId": {
      "type": "string",
      "maxLength": 200
     },
     "tool": {
      "type": "string",
      "maxLength": 1000,
      "description": "An approved tool of that server"
     },
     "arguments": {
      "type": "object",
      "additionalProperties": true
     },
     "result": {
      "type": "object",
      "additionalProperties": true,
      "description": "A tool's result as MCP has it"
     },
     "caller": {
      "description": "Yourself unless given",
      "type": "object",
      "additionalProperties": false,
      "properties": {
       "id": {
        "type": "string"
       },
       "email": {
        "type": "string"
       },
       "groups": {
        "$ref": "#/components/schemas/Strings"
       },
       "tenant": {
        "type": "string"
       }
      }
     },
     "seen": {
      "description": "Nothing unless given",
      "type": "object",
      "additionalProperties": false,
      "properties": {
       "servers": {
        "$ref": "#/components/schemas/Strings"
       },
       "classifications": {
        "$ref": "#/components/schemas/Strings"
       },
       "personalData": {
        "type": "boolean"
       },
       "untrusted": {
        "type": "boolean"
       }
      }
     },
     "drafts": {
      "description": "Rules to judge by as if they were saved",
      "type": "object",
      "maxProperties": 100,
      "propertyNames": {
       "$ref": "#/components/schemas/RuleId"
      },
      "additionalProperties": {
       "$ref": "#/components/schemas/CallRuleRequest"
      }
     }
    }
   },
   "RuleTestResult": {
    "type": "object",
    "required": [
     "outcome",
     "decidedBy",
     "judgement",
     "failures"
    ],
    "properties": {
     "outcome": {
      "type": "string",
      "enum": [
       "allow",
       "confirm",
       "deny"
      ]
     },
     "decidedBy": {
      "description": "The rules that refuse it or ask for a confirmation",
      "$ref": "#/components/schemas/Strings"
     },
     "message": {
      "type": "string",
      "description": "What a refused caller is told"
     },
     "judgement": {
      "$ref": "#/components/schemas/Judgement"
     },
     "failures": {
      "description": "Why a rule's condition could not be evaluated",
      "type": "object",
      "additionalProperties": {
       "type": "string"
      }
     },
     "arguments": {
      "type": "object",
      "additionalProperties": true,
      "description": "As the server would get them"
     },
     "result": {
      "type": "object",
      "additionalProperties": true,
      "description": "As the caller would get it"
     }
    }
   },
   "RuleUsage": {
    "type": "object",
    "required": [
     "since",
     "counts"
    ],
    "properties": {
     "since": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "counts": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "rule",
        "effect",
        "mode",
        "calls",
        "failed",
        "lastAt"
       ],
       "properties": {
        "rule": {
         "type": "string"
        },
        "effect": {
         "$ref": "#/components/schemas/RuleEffect"
        },
        "mode": {
         "$ref": "#/components/schemas/RuleMode"
        },
        "calls": {
         "type": "integer"
        },
        "failed": {
         "type": "integer",
         "description": "Those at which its condition could not be evaluated"
        },
        "lastAt": {
         "$ref": "#/components/schemas/Timestamp"
        }
       }
      }
     }
    }
   },
   "OwnRulesRequest": {
    "type": "object",
    "required": [
     "servers"
    ],
    "additionalProperties": false,
    "properties": {
     "servers": {
      "type": "array",
      "maxItems": 1000,
      "items": {
       "type": "string",
       "maxLength": 200
      }
     }
    }
   },
   "OwnRules": {
    "type": "object",
    "required": [
     "caller",
     "servers",
     "follows"
    ],
    "properties": {
     "caller": {
      "$ref": "#/components/schemas/RuleCaller"
     },
     "servers": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "server",
        "rules"
       ],
       "properties": {
        "server": {
         "$ref": "#/components/schemas/RuleServer"
        },
        "rules": {
         "type": "array",
         "items": {
          "$ref": "#/components/schemas/CallRule"
         }
        }
       }
      }
     },
     "follows": {
      "$ref": "#/components/schemas/Following"
     }
    }
   },
   "Following": {
    "description": "What must be noted of each result, because some rule reads it in `seen`",
    "type": "string",
    "enum": [
     "nothing",
     "servers",
     "instructions"
    ]
   },
   "SearchRequest": {
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "query": {
      "type": "string",
      "maxLength": 20000,
      "description": "The goal, in plain words"
     },
     "steps": {
      "type": "array",
      "maxItems": 20,
      "items": {
       "type": "string",
       "pattern": "\\S",
       "maxLength": 2000,
       "x-must": "hold a goal"
      },
      "description": "The goals of a task that you have split already"
     },
     "split": {
      "type": "boolean",
      "description": "A long query is split into steps unless this is false. If it is true, the answer shows them."
     },
     "collection": {
      "type": "string",
      "maxLength": 64,
      "description": "Only the servers of this collection"
     },
     "servers": {
      "description": "Only the servers with these names",
      "$ref": "#/components/schemas/NamePatterns"
     },
     "callable": {
      "type": "boolean",
      "description": "Only what the caller may call at the hosted gateway"
     },
     "capability": {
      "type": "object",
      "additionalProperties": false,
      "properties": {
       "domain": {
        "type": "string",
        "maxLength": 1000,
        "description": "Ranks, as the query does"
       },
       "action": {
        "type": "string",
        "minLength": 1,
        "maxLength": 200,
        "description": "Filters: a capability's id equals it, or ends in a dot and it"
       }
      }
     },
     "constraints": {
      "$ref": "#/components/schemas/Constraints"
     },
     "limit": {
      "type": "integer",
      "minimum": 1,
      "maximum": 50,
      "default": 5
     },
     "offset": {
      "type": "integer",
      "minimum": 0,
      "maximum": 1000000,
      "description": "How many matches to pass over"
     },
     "draft": {
      "type": "boolean",
      "description": "The query is still being typed. Its last word may be cut short, and finding nothing is not an unmet goal."
     },
     "facets": {
      "type": "boolean",
      "description": "Also count all matches by category, risk, residency, classification and health"
     }
    }
   },
   "Constraints": {
    "description": "An entry that did not declare a field, or hides it from the caller, does not meet a constraint on it.",
    "type": "object",
    "additionalProperties": false,
    "properties": {
     "environment": {
      "type": "string",
      "minLength": 1,
      "maxLength": 200,
      "description": "`production` also needs production approval"
     },
     "dataResidency": {
      "description": "Every region that the entry declares must be among these",
      "type": [
       "string",
       "array"
      ],
      "minLength": 1,
      "minItems": 1,
      "maxItems": 100,
      "items": {
       "$ref": "#/components/schemas/Label"
      }
     },
     "identityMode": {
      "$ref": "#/components/schemas/IdentityMode"
     },
     "maxRisk": {
      "$ref": "#/components/schemas/Risk"
     },
     "maxClassification": {
      "$ref": "#/components/schemas/Classification"
     },
     "containsPersonalData": {
      "type": "boolean"
     },
     "categories": {
      "type": "array",
      "maxItems": 100,
      "items": {
       "$ref": "#/components/schemas/Label"
      },
      "description": "At least one of these"
     },
     "tags": {
      "type": "array",
      "maxItems": 100,
      "items": {
       "$ref": "#/components/schemas/Label"
      },
      "description": "All of these"
     },
     "health": {
      "type": "array",
      "maxItems": 6,
      "items": {
       "$ref": "#/components/schemas/HealthStatus"
      },
      "description": "One of these"
     }
    }
   },
   "SearchResult": {
    "type": "object",
    "required": [
     "generatedAt",
     "engine",
     "semantic",
     "fit",
     "matches"
    ],
    "properties": {
     "fit": {
      "$ref": "#/components/schemas/Fit"
     },
     "steps": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/SearchStep"
      }
     },
     "generatedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "engine": {
      "$ref": "#/components/schemas/SearchEngine"
     },
     "semantic": {
      "type": "boolean"
     },
     "matches": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Match"
      }
     },
     "total": {
      "type": "integer",
      "description": "With `facets`: how many matches there are. Up to 10,000 are found by a part of their name"
     },
     "facets": {
      "$ref": "#/components/schemas/Facets"
     }
    }
   },
   "Fit": {
    "type": "string",
    "enum": [
     "strong",
     "weak"
    ],
    "description": "`weak` means that it probably does not serve the goal"
   },
   "SearchStep": {
    "type": "object",
    "required": [
     "query",
     "fit",
     "matches"
    ],
    "properties": {
     "query": {
      "type": "string"
     },
     "fit": {
      "$ref": "#/components/schemas/Fit"
     },
     "matches": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Match"
      }
     }
    }
   },
   "ToolSearchResult": {
    "type": "object",
    "required": [
     "generatedAt",
     "semantic",
     "fit",
     "matches"
    ],
    "properties": {
     "fit": {
      "$ref": "#/components/schemas/Fit"
     },
     "steps": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "query",
        "fit",
        "matches"
       ],
       "properties": {
        "query": {
         "type": "string"
        },
        "fit": {
         "$ref": "#/components/schemas/Fit"
        },
        "matches": {
         "type": "array",
         "items": {
          "$ref": "#/components/schemas/ToolMatch"
         }
        }
       }
      }
     },
     "generatedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "semantic": {
      "type": "boolean"
     },
     "matches": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ToolMatch"
      }
     },
     "total": {
      "type": "integer",
      "description": "With `facets`: how many matches there are"
     },
     "facets": {
      "$ref": "#/components/schemas/Facets"
     }
    }
   },
   "ToolMatch": {
    "type": "object",
    "required": [
     "serverId",
     "tool",
     "score",
     "fit"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "tool": {
      "description": "As it is approved",
      "$ref": "#/components/schemas/Offer"
     },
     "score": {
      "type": "number"
     },
     "fit": {
      "$ref": "#/components/schemas/Fit"
     },
     "deprecated": {
      "type": "boolean",
      "description": "Present only where its server is"
     }
    }
   },
   "Facets": {
    "type": "object",
    "required": [
     "category",
     "risk",
     "residency",
     "classification",
     "health"
    ],
    "properties": {
     "category": {
      "$ref": "#/components/schemas/FacetCounts"
     },
     "risk": {
      "$ref": "#/components/schemas/FacetCounts"
     },
     "residency": {
      "$ref": "#/components/schemas/FacetCounts"
     },
     "classification": {
      "$ref": "#/components/schemas/FacetCounts"
     },
     "health": {
      "$ref": "#/components/schemas/FacetCounts"
     }
    }
   },
   "FacetCounts": {
    "type": "object",
    "additionalProperties": {
     "type": "integer"
    }
   },
   "UnmetGoals": {
    "type": "object",
    "required": [
     "goals"
    ],
    "properties": {
     "more": {
      "type": "boolean",
      "description": "Present where there are further goals"
     },
     "goals": {
      "type": "array",
      "items": {
       "type": "object",
       "required": [
        "query",
        "count",
        "callers",
        "lastAskedAt"
       ],
       "properties": {
        "query": {
         "type": "string"
        },
        "count": {
         "type": "integer"
        },
        "callers": {
         "type": "integer"
        },
        "otherWordings": {
         "$ref": "#/components/schemas/Strings"
        },
        "lastAskedAt": {
         "$ref": "#/components/schemas/Timestamp"
        }
       }
      }
     }
    }
   },
   "SearchEngine": {
    "type": "string",
    "enum": [
     "meilisearch",
     "database"
    ]
   },
   "Match": {
    "allOf": [
     {
      "$ref": "#/components/schemas/Synopsis"
     },
     {
      "type": "object",
      "required": [
       "score",
       "matchedTerms",
       "fit"
      ],
      "properties": {
       "fit": {
        "$ref": "#/components/schemas/Fit"
       },
       "score": {
        "type": "number"
       },
       "deprecated": {
        "type": "boolean",
        "description": "Present only where it is true"
       },
       "matchedTerms": {
        "$ref": "#/components/schemas/Strings"
       }
      }
     }
    ]
   },
   "ServerJson": {
    "description": "One version of an MCP server, in the official registry's format",
    "type": "object",
    "x-keep-case": true,
    "required": [
     "name",
     "description",
     "version"
    ],
    "properties": {
     "$schema": {
      "type": "string",
      "format": "uri"
     },
     "name": {
      "description": "A namespace in reverse DNS order, a slash, and the server's own name",
      "type": "string",
      "minLength": 3,
      "maxLength": 200,
      "pattern": "^[a-zA-Z0-9.-]+/[a-zA-Z0-9._-]+$",
      "x-must": "be a namespace, one slash and a name, such as com.example/staff-operations, in letters, digits, dots and hyphens (the name may have underscores too)"
     },
     "title": {
      "type": "string",
      "minLength": 1,
      "maxLength": 100
     },
     "description": {
      "type": "string",
      "minLength": 1,
      "maxLength": 100
     },
     "version": {
      "type": "string",
      "maxLength": 255
     },
     "websiteUrl": {
      "type": "string",
      "format": "uri"
     },
     "repository": {
      "$ref": "#/components/schemas/ServerRepository"
     },
     "icons": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ServerIcon"
      }
     },
     "packages": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ServerPackage"
      }
     },
     "remotes": {
      "type": "array",
      "maxItems": 50,
      "items": {
       "$ref": "#/components/schemas/Remote"
      }
     },
     "_meta": {
      "type": "object",
      "additionalProperties": true,
      "properties": {
       "io.modelcontextprotocol.registry/publisher-provided": {
        "type": "object",
        "additionalProperties": true
       }
      }
     }
    }
   },
   "ServerRepository": {
    "description": "Where the source is kept",
    "type": "object",
    "required": [
     "url",
     "source"
    ],
    "properties": {
     "url": {
      "type": "string",
      "format": "uri"
     },
     "source": {
      "type": "string",
      "description": "The kind of host, such as `github`"
     },
     "id": {
      "type": "string"
     },
     "subfolder": {
      "type": "string"
     }
    }
   },
   "ServerIcon": {
    "type": "object",
    "required": [
     "src"
    ],
    "properties": {
     "src": {
      "type": "string",
      "format": "uri",
      "maxLength": 255
     },
     "mimeType": {
      "type": "string",
      "enum": [
       "image/png",
       "image/jpeg",
       "image/jpg",
       "image/svg+xml",
       "image/webp"
      ]
     },
     "sizes": {
      "type": "array",
      "items": {
       "type": "string",
       "pattern": "^(\\d+x\\d+|any)$",
       "x-must": "be a size such as 48x48, or \"any\""
      }
     },
     "theme": {
      "type": "string",
      "enum": [
       "light",
       "dark"
      ]
     }
    }
   },
   "Remote": {
    "description": "An address at which the server already runs",
    "type": "object",
    "x-keep-case": true,
    "required": [
     "type",
     "url"
    ],
    "properties": {
     "type": {
      "type": "string",
      "enum": [
       "streamable-http",
       "sse"
      ]
     },
     "url": {
      "$ref": "#/components/schemas/EndpointUrl"
     },
     "headers": {
      "$ref": "#/components/schemas/NamedInputs"
     },
     "variables": {
      "$ref": "#/components/schemas/InputVariables"
     }
    }
   },
   "EndpointUrl": {
    "description": "May hold `{variables}`",
    "type": "string",
    "pattern": "^https?://[^\\s]+$",
    "x-must": "start with http:// or https:// and hold no white space"
   },
   "ServerPackage": {
    "description": "A way to install the server and run it locally",
    "type": "object",
    "required": [
     "registryType",
     "identifier",
     "transport"
    ],
    "properties": {
     "registryType": {
      "type": "string",
      "description": "Such as `npm`, `pypi` or `oci`"
     },
     "registryBaseUrl": {
      "type": "string",
      "format": "uri"
     },
     "identifier": {
      "type": "string"
     },
     "version": {
      "type": "string",
      "minLength": 1,
      "not": {
       "const": "latest"
      },
      "x-must": "name one release, not \"latest\""
     },
     "fileSha256": {
      "type": "string",
      "pattern": "^[a-f0-9]{64}$",
      "x-must": "be 64 hexadecimal digits in lower case"
     },
     "runtimeHint": {
      "type": "string"
     },
     "transport": {
      "$ref": "#/components/schemas/PackageTransport"
     },
     "runtimeArguments": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/PackageArgument"
      }
     },
     "packageArguments": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/PackageArgument"
      }
     },
     "environmentVariables": {
      "$ref": "#/components/schemas/NamedInputs"
     }
    }
   },
   "PackageTransport": {
    "description": "How a client talks to the package once it runs. All but `stdio` need a `url`.",
    "type": "object",
    "required": [
     "type"
    ],
    "properties": {
     "type": {
      "type": "string",
      "enum": [
       "stdio",
       "streamable-http",
       "sse"
      ]
     },
     "url": {
      "$ref": "#/components/schemas/EndpointUrl"
     },
     "headers": {
      "$ref": "#/components/schemas/NamedInputs"
     }
    },
    "if": {
     "required": [
      "type"
     ],
     "properties": {
      "type": {
       "enum": [
        "streamable-http",
        "sse"
       ]
      }
     }
    },
    "then": {
     "required": [
      "url"
     ]
    }
   },
   "PackageArgument": {
    "description": "A named argument needs a `name`, and a positional one a `value` or a `valueHint`",
    "allOf": [
     {
      "$ref": "#/components/schemas/ServerInput"
     },
     {
      "type": "object",
      "required": [
       "type"
      ],
      "properties": {
       "type": {
        "type": "string",
        "enum": [
         "positional",
         "named"
        ]
       },
       "name": {
        "type": "string"
       },
       "valueHint": {
        "type": "string"
       },
       "isRepeated": {
        "type": "boolean"
       },
       "variables": {
        "$ref": "#/components/schemas/InputVariables"
       }
      },
      "if": {
       "required": [
        "type"
       ],
       "properties": {
        "type": {
         "const": "positional"
        }
       }
      },
      "then": {
       "anyOf": [
        {
         "required": [
          "value"
         ]
        },
        {
         "required": [
          "valueHint"
         ]
        }
       ]
      },
      "else": {
       "if": {
        "required": [
         "type"
        ],
        "properties": {
         "type": {
          "const": "named"
         }
        }
       },
       "then": {
        "required": [
         "name"
        ]
       }
      }
     }
    ]
   },
   "NamedInputs": {
    "description": "Headers or environment variables",
    "type": "array",
    "items": {
     "allOf": [
      {
       "$ref": "#/components/schemas/ServerInput"
      },
      {
       "type": "object",
       "required": [
        "name"
       ],
       "properties": {
        "name": {
         "type": "string"
        },
        "variables": {
         "$ref": "#/components/schemas/InputVariables"
        }
       }
      }
     ]
    }
   },
   "InputVariables": {
    "description": "What fills each `{variable}`, by its name",
    "type": "object",
    "additionalProperties": {
     "$ref": "#/components/schemas/ServerInput"
    }
   },
   "ServerInput": {
    "description": "A setting that the publisher fixes or the user supplies",
    "type": "object",
    "properties": {
     "description": {
      "type": "string"
     },
     "format": {
      "type": "string",
      "enum": [
       "string",
       "number",
       "boolean",
       "filepath"
      ]
     },
     "isRequired": {
      "type": "boolean"
     },
     "isSecret": {
      "type": "boolean"
     },
     "value": {
      "type": "string"
     },
     "default": {
      "type": "string"
     },
     "placeholder": {
      "type": "string"
     },
     "choices": {
      "type": "array",
      "items": {
       "type": "string"
      }
     }
    }
   },
   "Repair": {
    "description": "A change that was made to an imported or mirrored document",
    "type": "object",
    "required": [
     "path",
     "message"
    ],
    "properties": {
     "path": {
      "type": "string"
     },
     "message": {
      "type": "string"
     }
    }
   },
   "Synopsis": {
    "description": "What a reader is told about a server. What was not declared is left out. With `detailsRestricted` it holds only\nthe id, the names, the categories and the risk. `health`, `discovery` and `metadata` are on the latest version only.\n",
    "type": "object",
    "required": [
     "serverId",
     "displayName",
     "description"
    ],
    "properties": {
     "serverId": {
      "type": "string"
     },
     "version": {
      "type": "string"
     },
     "displayName": {
      "type": "string"
     },
     "description": {
      "type": "string"
     },
     "detailsRestricted": {
      "type": "boolean",
      "const": true
     },
     "needsSignIn": {
      "type": "boolean",
      "const": true,
      "description": "The caller has the whole `server.json`, and a sign-in gives the rest"
     },
     "owner": {
      "$ref": "#/components/schemas/Owner"
     },
     "capabilityCategories": {
      "$ref": "#/components/schemas/Strings"
     },
     "tags": {
      "$ref": "#/components/schemas/Strings"
     },
     "capabilities": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Capability"
      }
     },
     "risk": {
      "$ref": "#/components/schemas/Risk"
     },
     "authorisation": {
      "$ref": "#/components/schemas/Authorisation"
     },
     "dataHandling": {
      "$ref": "#/components/schemas/DataHandling"
     },
     "environments": {
      "$ref": "#/components/schemas/Strings"
     },
     "documentationUrl": {
      "type": "string"
     },
     "origin": {
      "description": "Present on a mirrored entry",
      "type": "object",
      "required": [
       "upstream"
      ],
      "properties": {
       "upstream": {
        "type": "string"
       }
      }
     },
     "trust": {
      "type": "object",
      "required": [
       "status"
      ],
      "properties": {
       "status": {
        "$ref": "#/components/schemas/TrustStatus"
       },
       "productionApproved": {
        "type": "boolean"
       },
       "drift": {
        "$ref": "#/components/schemas/DriftGrade"
       },
       "reason": {
        "type": "string",
        "description": "For owners and reviewers"
       },
       "revision": {
        "type": "string",
        "enum": [
         "pending",
         "rejected"
        ],
        "description": "For owners and reviewers"
       },
       "hold": {
        "$ref": "#/components/schemas/Hold"
       },
       "block": {
        "$ref": "#/components/schemas/PackageBlock"
       }
      }
     },
     "contact": {
      "type": "string",
      "description": "Where the owner is reached"
     },
     "successor": {
      "type": "string",
      "description": "The name to use in place of this deprecated one"
     },
     "advisories": {
      "$ref": "#/components/schemas/AdvisorySummary"
     },
     "health": {
      "$ref": "#/components/schemas/Health"
     },
     "discovery": {
      "type": "object",
      "required": [
       "href"
      ],
      "properties": {
       "href": {
        "type": "string"
       }
      }
     },
     "metadata": {
      "type": "object",
      "required": [
       "synopsisVersion",
       "capabilityVersion",
       "lastValidatedAt",
       "maxAgeSeconds"
      ],
      "properties": {
       "synopsisVersion": {
        "type": "string"
       },
       "capabilityVersion": {
        "type": "string"
       },
       "lastValidatedAt": {
        "type": [
         "string",
         "null"
        ],
        "format": "date-time"
       },
       "maxAgeSeconds": {
        "type": "integer"
       }
      }
     }
    }
   },
   "TrustStatus": {
    "type": "string",
    "enum": [
     "pending",
     "approved",
     "rejected",
     "revoked"
    ]
   },
   "DriftGrade": {
    "type": "string",
    "enum": [
     "none",
     "minor",
     "major"
    ]
   },
   "HealthStatus": {
    "type": "string",
    "enum": [
     "unknown",
     "ok",
     "auth_required",
     "unreachable",
     "not_mcp",
     "not_probed"
    ]
   },
   "Health": {
    "type": "object",
    "required": [
     "status"
    ],
    "properties": {
     "status": {
      "$ref": "#/components/schemas/HealthStatus"
     },
     "reason": {
      "type": "string"
     },
     "checkedAt": {
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "CategoryList": {
    "type": "object",
    "required": [
     "categories"
    ],
    "properties": {
     "categories": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Category"
      }
     }
    }
   },
   "ImportRequest": {
    "type": "object",
    "required": [
     "entries"
    ],
    "additionalProperties": false,
    "properties": {
     "entries": {
      "type": "array",
      "maxItems": 200,
      "items": {}
     },
     "dryRun": {
      "type": "boolean"
     }
    }
   },
   "ImportReport": {
    "type": "object",
    "required": [
     "results"
    ],
    "properties": {
     "results": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ImportResult"
      }
     }
    }
   },
   "ImportResult": {
    "type": "object",
    "required": [
     "outcome",
     "repairs",
     "issues"
    ],
    "properties": {
     "outcome": {
      "type": "string",
      "enum": [
       "imported",
       "updated",
       "unchanged",
       "refused"
      ],
      "description": "`updated` is a newer status, or a narrower decision"
     },
     "name": {
      "type": "string"
     },
     "version": {
      "type": "string"
     },
     "trust": {
      "$ref": "#/components/schemas/TrustStatus"
     },
     "repairs": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Repair"
      }
     },
     "issues": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Issue"
      },
      "description": "Why it was refused, why it waits for review, or what was not applied"
     }
    }
   },
   "ExportedEntry": {
    "type": "object",
    "required": [
     "server",
     "_meta"
    ],
    "properties": {
     "server": {
      "$ref": "#/components/schemas/ServerJson"
     },
     "_meta": {
      "type": "object",
      "required": [
       "io.modelcontextprotocol.registry/official",
       "internal.lookout/export"
      ],
      "properties": {
       "io.modelcontextprotocol.registry/official": {
        "$ref": "#/components/schemas/OfficialMeta"
       },
       "internal.lookout/export": {
        "$ref": "#/components/schemas/ExportedState"
       }
      }
     }
    }
   },
   "ExportedState": {
    "type": "object",
    "required": [
     "trust",
     "access"
    ],
    "additionalProperties": false,
    "properties": {
     "trust": {
      "$ref": "#/components/schemas/TrustStatus"
     },
     "reason": {
      "type": "string"
     },
     "access": {
      "$ref": "#/components/schemas/Access"
     },
     "hold": {
      "$ref": "#/components/schemas/Hold"
     },
     "holds": {
      "$ref": "#/components/schemas/Holds"
     },
     "offers": {
      "description": "What is blocked, or limited to groups",
      "type": "array",
      "maxItems": 3000,
      "items": {
       "type": "object",
       "required": [
        "kind",
        "name",
        "status"
       ],
       "additionalProperties": false,
       "properties": {
        "kind": {
         "$ref": "#/components/schemas/OfferKind"
        },
        "name": {
         "type": "string",
         "minLength": 1,
         "maxLength": 1000
        },
        "status": {
         "type": "string",
         "enum": [
          "approved",
          "blocked"
         ]
        },
        "groups": {
         "$ref": "#/components/schemas/Labels"
        },
        "reason": {
         "type": "string"
        },
        "appliedSet": {
         "type": "string"
        },
        "uriTemplates": {
         "$ref": "#/components/schemas/Strings"
        }
       }
      }
     },
     "productionApproved": {
      "type": "boolean"
     },
     "followsRejection": {
      "type": "boolean",
      "description": "Edits wait until a reviewer approves one"
     },
     "authors": {
      "description": "Of the text that waits, who may not approve it",
      "type": "array",
      "maxItems": 1000,
      "items": {
       "$ref": "#/components/schemas/Actor"
      }
     },
     "reviewedAt": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "block": {
      "description": "The package block that covers it",
      "$ref": "#/components/schemas/PackageBlock"
     },
     "sources": {
      "description": "A name's first entry has all of its sources, and the others an empty list. If no entry names an approved\nversion's remote, what that shows waits for a reviewer.\n",
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ExportedSource"
      }
     },
     "revision": {
      "type": "object",
      "additionalProperties": true,
      "description": "The server.json of an edit that waits for review"
     }
    }
   },
   "ExportedSource": {
    "description": "What is approved at a remote or a package, and what it was last seen to offer",
    "type": "object",
    "required": [
     "type",
     "url"
    ],
    "additionalProperties": false,
    "properties": {
     "type": {
      "type": "string",
      "enum": [
       "streamable-http",
       "sse",
       "package"
      ]
     },
     "url": {
      "type": "string",
      "minLength": 1
     },
     "pin": {
      "$ref": "#/components/schemas/Pin"
     },
     "observation": {
      "$ref": "#/components/schemas/Observation"
     },
     "announced": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Tool"
      }
     },
     "personalForms": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ExportedForm"
      }
     },
     "userForms": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ExportedForm"
      }
     },
     "reported": {
      "type": "object",
      "required": [
       "by",
       "at",
       "byReviewer"
      ],
      "properties": {
       "by": {
        "$ref": "#/components/schemas/Actor"
       },
       "at": {
        "$ref": "#/components/schemas/Timestamp"
       },
       "byReviewer": {
        "type": "boolean"
       },
       "personal": {
        "type": "boolean"
       }
      }
     },
     "scanned": {
      "type": "boolean"
     },
     "findings": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Finding"
      }
     },
     "acceptedFindings": {
      "$ref": "#/components/schemas/Strings"
     },
     "alarms": {
      "description": "The causes that have placed their hold already",
      "$ref": "#/components/schemas/Strings"
     }
    }
   },
   "Pin": {
    "description": "The approved part of a source's observations",
    "allOf": [
     {
      "$ref": "#/components/schemas/Observation"
     },
     {
      "type": "object",
      "properties": {
       "awaitsReview": {
        "type": "boolean",
        "description": "The server may have drifted, so no probe settles what a declared tool leaves out"
       },
       "withoutExtensions": {
        "type": "boolean",
        "description": "A pinned tool has another shape for clients with extensions, which waits for a review"
       }
      }
     }
    ]
   },
   "ExportedForm": {
    "description": "An offer as a user of the hosted gateway was shown it",
    "type": "object",
    "required": [
     "kind",
     "offer"
    ],
    "properties": {
     "kind": {
      "$ref": "#/components/schemas/OfferKind"
     },
     "offer": {
      "$ref": "#/components/schemas/Offer"
     },
     "covers": {
      "$ref": "#/components/schemas/Offer"
     },
     "userId": {
      "type": "string"
     },
     "shared": {
      "type": "boolean"
     },
     "hasOtherUsers": {
      "type": "boolean"
     },
     "findings": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Finding"
      }
     }
    }
   },
   "ExportPage": {
    "type": "object",
    "required": [
     "servers",
     "metadata"
    ],
    "properties": {
     "servers": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ExportedEntry"
      }
     },
     "packageBlocks": {
      "description": "On the first page. To import one, send it as `{packageBlock}`, before the versions.",
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/PackageBlock"
      }
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "CallOutcome": {
    "description": "`unknown` is a call that was begun, and is still running or was cut off by a crash",
    "type": "string",
    "enum": [
     "ok",
     "tool_error",
     "failed",
     "refused",
     "cancelled",
     "input_required",
     "unknown"
    ]
   },
   "Call": {
    "type": "object",
    "required": [
     "id",
     "at",
     "caller",
     "serverId",
     "method",
     "outcome",
     "ms"
    ],
    "properties": {
     "id": {
      "type": "integer"
     },
     "at": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "caller": {
      "$ref": "#/components/schemas/Actor"
     },
     "serverId": {
      "type": "string"
     },
     "method": {
      "type": "string",
      "description": "`tools/call`, `prompts/get` or `resources/read`"
     },
     "tool": {
      "type": "string",
      "description": "Or the prompt"
     },
     "uri": {
      "type": "string",
      "description": "Of the resource"
     },
     "outcome": {
      "$ref": "#/components/schemas/CallOutcome"
     },
     "reason": {
      "type": "string",
      "description": "Why it was refused or failed, such as `on_hold`"
     },
     "ms": {
      "type": "integer"
     },
     "client": {
      "type": "object",
      "properties": {
       "name": {
        "type": "string",
        "description": "As the client says"
       },
       "address": {
        "type": "string",
        "description": "For reviewers"
       }
      }
     },
     "requestId": {
      "type": "string",
      "description": "The `X-Request-Id` of its HTTP request"
     },
     "judgement": {
      "$ref": "#/components/schemas/Judgement"
     },
     "reported": {
      "type": "boolean",
      "description": "The word of the caller's own gateway, which Lookout has not seen for itself"
     }
    }
   },
   "CallReport": {
    "type": "object",
    "required": [
     "calls"
    ],
    "additionalProperties": false,
    "properties": {
     "calls": {
      "type": "array",
      "maxItems": 200,
      "items": {
       "$ref": "#/components/schemas/ReportedCall"
      }
     }
    }
   },
   "ReportedCall": {
    "type": "object",
    "required": [
     "id",
     "agoMs",
     "serverId",
     "method",
     "outcome",
     "ms"
    ],
    "additionalProperties": false,
    "properties": {
     "id": {
      "type": "string",
      "format": "uuid"
     },
     "agoMs": {
      "type": "integer",
      "minimum": 0,
      "maximum": 604800000,
      "description": "How long ago it began"
     },
     "serverId": {
      "type": "string",
      "maxLength": 200
     },
     "method": {
      "type": "string",
      "enum": [
       "tools/call",
       "prompts/get",
       "resources/read",
       "tasks/get",
       "tasks/result"
      ]
     },
     "tool": {
      "type": "string",
      "maxLength": 200
     },
     "uri": {
      "type": "string",
      "maxLength": 1000
     },
     "outcome": {
      "type": "string",
      "enum": [
       "ok",
       "tool_error",
       "failed",
       "refused",
       "cancelled",
       "input_required"
      ]
     },
     "reason": {
      "type": "string",
      "pattern": "^\\w{1,40}$",
      "x-must": "be one word of up to 40 letters"
     },
     "ms": {
      "type": "integer",
      "minimum": 0,
      "maximum": 604800000
     },
     "clientName": {
      "type": "string",
      "maxLength": 200
     },
     "judgement": {
      "$ref": "#/components/schemas/Judgement"
     }
    }
   },
   "CallPage": {
    "type": "object",
    "required": [
     "calls",
     "metadata"
    ],
    "properties": {
     "calls": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Call"
      }
     },
     "metadata": {
      "$ref": "#/components/schemas/Page"
     }
    }
   },
   "UsageTally": {
    "type": "object",
    "required": [
     "calls",
     "failed",
     "refused",
     "callers",
     "meanMs"
    ],
    "properties": {
     "calls": {
      "type": "integer"
     },
     "failed": {
      "type": "integer",
      "description": "With the outcome `failed` or `tool_error`"
     },
     "refused": {
      "type": "integer"
     },
     "callers": {
      "type": "integer"
     },
     "meanMs": {
      "type": "integer"
     },
     "lastAt": {
      "$ref": "#/components/schemas/Timestamp"
     }
    }
   },
   "Usage": {
    "type": "object",
    "required": [
     "gatewayOn",
     "since",
     "total",
     "servers",
     "tools",
     "callers",
     "days",
     "unused",
     "counts"
    ],
    "properties": {
     "gatewayOn": {
      "type": "boolean",
      "description": "On this replica"
     },
     "keepDays": {
      "type": "number"
     },
     "since": {
      "$ref": "#/components/schemas/Timestamp"
     },
     "total": {
      "$ref": "#/components/schemas/UsageTally"
     },
     "servers": {
      "type": "array",
      "items": {
       "allOf": [
        {
         "$ref": "#/components/schemas/UsageTally"
        },
        {
         "type": "object",
         "required": [
          "serverId"
         ],
         "properties": {
          "serverId": {
           "type": "string"
          }
         }
        }
       ]
      }
     },
     "tools": {
      "type": "array",
      "items": {
       "allOf": [
        {
         "$ref": "#/components/schemas/UsageTally"
        },
        {
         "type": "object",
         "required": [
          "serverId",
          "tool"
         ],
         "properties": {
          "serverId": {
           "type": "string"
          },
          "tool": {
           "type": "string"
          }
         }
        }
       ]
      }
     },
     "callers": {
      "type": "array",
      "items": {
       "allOf": [
        {
         "$ref": "#/components/schemas/UsageTally"
        },
        {
         "type": "object",
         "required": [
          "caller"
         ],
         "properties": {
          "caller": {
           "$ref": "#/components/schemas/Actor"
          }
         }
        }
       ]
      }
     },
     "days": {
      "type": "array",
      "items": {
       "allOf": [
        {
         "$ref": "#/components/schemas/UsageTally"
        },
        {
         "type": "object",
         "required": [
          "day"
         ],
         "properties": {
          "day": {
           "type": "string",
           "description": "In UTC"
          }
         }
        }
       ]
      }
     },
     "unused": {
      "type": "array",
      "description": "The callable servers with no call, and then the uncalled tools of the others",
      "items": {
       "type": "object",
       "required": [
        "serverId"
       ],
       "properties": {
        "serverId": {
         "type": "string"
        },
        "tool": {
         "type": "string"
        }
       }
      }
     },
     "counts": {
      "type": "object",
      "description": "How long each list is without the limit",
      "required": [
       "servers",
       "tools",
       "callers",
       "unused"
      ],
      "properties": {
       "servers": {
        "type": "integer"
       },
       "tools": {
        "type": "integer"
       },
       "callers": {
        "type": "integer"
       },
       "unused": {
        "type": "integer"
       },
       "notAdmitted": {
        "type": "integer",
        "description": "Servers with no call that `unused` leaves out, since no rule of `gateway.allow` names them"
       }
      }
     }
    }
   },
   "GatewayEntrance": {
    "description": "An endpoint of the hosted gateway. An editor that cannot sign in there sends a key",
    "type": "object",
    "required": [
     "url",
     "signsIn"
    ],
    "properties": {
     "url": {
      "type": "string"
     },
     "signsIn": {
      "type": "boolean",
      "description": "Whether an editor can sign in with the URL alone"
     },
     "client": {
      "$ref": "#/components/schemas/EditorClient"
     }
    }
   },
   "EditorClient": {
    "description": "The public client, at the first issuer, as which editors sign in",
    "type": "object",
    "required": [
     "clientId"
    ],
    "properties": {
     "clientId": {
      "type": "string"
     },
     "callbackPort": {
      "type": "integer"
     }
    }
   },
   "WaysIn": {
    "description": "In order of preference, the gateway, the remotes and the packages",
    "type": "object",
    "required": [
     "name",
     "remotes",
     "packages"
    ],
    "properties": {
     "name": {
      "type": "string"
     },
     "gateway": {
      "$ref": "#/components/schemas/GatewayEntrance"
     },
     "remotes": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/Remote"
      }
     },
     "packages": {
      "type": "array",
      "items": {
       "$ref": "#/components/schemas/ServerPackage"
      }
     },
     "note": {
      "type": "string",
      "description": "What the hosted gateway does not do here"
     },
     "mayRequest": {
      "type": "boolean",
      "description": "The caller may not call it yet but can ask for access"
     }
    }
   }
  }
 }
};
