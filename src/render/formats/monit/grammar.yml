# What monit 5.2.5, which stemcells ship, takes after `check KIND NAME`.
#
# Each pattern is a regular expression over tokens, with blanks between its parts. A word in lower case is a keyword, one
# in upper case is a kind of value, and <name> is a part from the list below.

# monit skips these words.
noise: [is, as, are, for, "on", only, with, within, without, program, programs, and, has, using, use, the, sum, than, usage,
  was, times, but, of, does]

# The other spellings of keywords.
spellings:
  port: [portnumber]
  unixsocket: [unix]
  protocol: [proto]
  restart: [restarts]
  cycle: [cycles]
  memory: [mem]
  totalmem: [totalmemory]
  second: [seconds]
  minute: [minutes]
  hour: [hours]
  day: [days]
  inode: [inodes]
  permission: [perm]
  exec: [execute]
  match: [matching]
  fsflag: [fsflags]
  percent: ["%"]
  byte: [b, kb, mb, gb, kilobyte, megabyte, gigabyte]
  greater: [gt, ">", less, lt, "<"]
  equal: [eq, "==", "=", notequal, ne, "!="]

# A part may use those above it.
parts:
  command: ( STRING | PATH )+ ( ( uid | gid ) ( STRING | NUMBER ) )*
  wait: ( timeout NUMBER second )?
  rate: ( NUMBER NUMBER? cycle )?
  action: ( alert | exec <command> | restart | start | stop | unmonitor )
  then: <rate> then <action>
  else: ( else if ( recovered | passed | succeeded ) <then> )?
  compared: ( greater | equal | changed )?
  amount: ( NUMBER percent | ( NUMBER | REAL ) byte? )
  events: not? OPEN ( action | checksum | connection | content | data | exec | fsflag | gid | icmp | instance | invalid
    | nonexist | permission | pid | ppid | resource | size | timeout | timestamp | uid )+ CLOSE
  limit: ( loglimit | closelimit | dnslimit | keepalivelimit | replylimit | requestlimit | startlimit | waitlimit
    | gracefullimit | cleanuplimit ) <compared> NUMBER percent
  protocol: ( protocol ( http ( request PATH ( checksum STRING )? ( hostheader STRING )? )? | apache-status <limit> ( or <limit> )*
    | sip ( target ( MAIL | STRING ) )? ( maxforward NUMBER )? | radius secret STRING | default | dns | dwp | ftp | imap | clamav
    | ldap2 | ldap3 | mysql | nntp | ntp3 | postfix-policy | pop | smtp | ssh | rdate | rsync | tns | pgsql | lmtp | gps
    | memcache ) | ( ( send | expect ) STRING )+ )?
  socket: ( type ( tcp | udp | tcpssl ( sslv2 | sslv3 | tlsv1 | sslauto )? ( certmd5 STRING )? ) )? <protocol>
  connection: if failed ( ( host STRING )? port NUMBER <socket> | url URL ( content equal STRING )? ) <wait> <then> <else>
  load: ( ( memory | totalmem ) <compared> <amount> | LOAD <compared> ( NUMBER | REAL ) )
  control: ( start | stop ) <command> <wait>
  watching: if NUMBER restart NUMBER cycle then ( timeout | <action> ) | every NUMBER cycle | GROUP | DEPENDS | noalert MAIL
    | alert MAIL ( <events> )? ( mail-format OPEN HEADER+ CLOSE )? ( reminder NUMBER cycle? )?
  service: <control> | <watching> | if not exist <then> <else> | mode ( active | passive | manual )
  owner: if failed ( permission NUMBER | ( uid | gid ) ( STRING | NUMBER ) ) <then> <else>
  age: if timestamp <compared> NUMBER ( second | minute | hour | day )? <then> <else> | if changed timestamp <then>

# For each kind of service: what must follow its name, and the statements that may follow that.
services:
  process:
  - ( pidfile | path ) PATH | match ( STRING | PATH )
  - <service> | <connection> | if failed unixsocket PATH <socket> <wait> <then> <else> | if changed ( pid | ppid ) <then>
    | if ( <load> | ( cpu | totalcpu ) <compared> NUMBER percent | children <compared> NUMBER )+ <then> <else>
  file:
  - path PATH
  - <service> | <owner> | <age> | if failed ( md5 | sha1 )? checksum ( expect STRING )? <then> <else>
    | if changed ( ( md5 | sha1 )? checksum | size ) <then> | if size <compared> NUMBER byte? <then> <else>
    | if not? match ( PATH | STRING ) <then> | ignore not? match ( PATH | STRING )
  filesystem:
  - path PATH
  - <service> | <owner> | if ( inode <compared> NUMBER percent? | space <compared> <amount> ) <then> <else>
    | if changed fsflag <then>
  directory: [path PATH, <service> | <owner> | <age>]
  fifo: [path PATH, <service> | <owner> | <age>]
  host:
  - address STRING
  - <service> | <connection> | if failed icmp type echo ( count NUMBER )? <wait> <then> <else>
  system:
  - ""
  - <control> | <watching> | if ( <load> | swap <compared> <amount> | CPU <compared> NUMBER percent )+ <then> <else>
  status: [path PATH, <watching> | if not exist <then> <else>]
