# Route, then the documented fields of its query and its body.
GET api/state: ''
GET api/events: ''
POST api/act: fight revision id ask_dice text force
POST api/back: fight revision id
POST api/dice: typed
GET api/preview: text
GET api/creature: id
GET api/reach: text
GET api/character: id
GET api/ranking: id target
GET api/suggestion: id
POST api/reactions: creatures react
GET api/log: last
GET api/ruleset: ''
GET api/map: ''
GET api/picture: column row
GET api/ping: ''
POST api/undo: fight revision id
POST api/redo: fight revision id
POST api/auto: fight revision id ask_dice actor
GET api/odds: text
GET api/sheet: id
GET api/encounter: ''
POST api/forecast: ''
GET api/forecast: ''
DELETE api/forecast: ''
GET api/shelf: ''
GET api/fights/download: name
POST api/fights/rename: name title
POST api/deleted: kind name
GET api/deleted: ''
POST api/restore: id
POST api/open: kind name
POST api/upload: name size ruleset peopled
GET api/links: ''
POST api/address: address
POST api/links: side creatures screen
DELETE api/links: seat
POST api/settings: players_type_dice
GET api/qr: side seat
GET api/drafts: ''
POST api/drafts: kind name
POST api/drafts/upload: name size
GET api/draft: id
POST api/draft/edit: id revision edits
POST api/draft/undo: id revision
POST api/draft/redo: id revision
POST api/draft/save: id revision name drop_comments
POST api/draft/carry: id revision side rest
POST api/draft/fresh: id revision
POST api/draft/difficulty: id side level vary clever
GET api/draft/difficulty: ''
POST api/draft/start: id revision
POST api/draft/upload: name
GET api/draft/picture: id
GET api/draft/uncut: id name
GET api/sheet/form: draft creature
POST api/sheet/check: draft sheet now
POST api/sheet/paste: draft text
POST api/sheet: fight revision id creature sheet now
POST api/draft/sheet: id revision creature sheet
GET api/draft/options: id
POST api/draft/options/check: id revision options
POST api/draft/options: id revision options
GET api/library: draft
POST api/library: sheet keep
POST api/draft/keep: sheet keep id revision creature
POST api/draft/recruit: id revision recruit
POST api/token/upload: name
GET api/draft/token: id picture
GET api/token: picture
