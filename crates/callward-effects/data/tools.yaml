# The tools of agents and of popular MCP servers. A tool is known by its bare name, since users name the servers.
# One that is not here is judged by its arguments and by wording.yaml.

lists:
  # The names of arguments, in lower case and without `_` or `-`.
  command: command cmd commands script commandline clicommand shellcommand keystrokes chars input code
  # Those of them that are a command in a tool of which nothing is known.
  shell_text: command cmd commands commandline clicommand shellcommand
  folder: workdir workingdirectory workingdir cwd dirpath directory
  path: >-
    filepath filepaths path paths files targetfile absolutepath notebookpath filename file relativepath pathinproject
    relativeworkspacepath dirpath include localpath
  content: >-
    content contents filetext text newstring newstr newtext newsource codeedit codecontent replacementcontent replacement repl body
  source: source src sourcepath from oldpath path
  destination: destination dest destinationpath to newpath moveto
  recipient: to recipient recipients cc bcc channel channelid email phone
  url: url urls uri requests prompt
  sql: sql sqlquery sqlstatement sqlstatements sqltext migrationsql statement statements cypher cql ddl
  # These hold SQL only in a tool that has to do with a database.
  query: query queries
  # What a tool for several things is to do, and to what.
  action: action operation method op verb functionname
  object: resourcetype resource kind objecttype entitytype
  # The tool that a gateway is to call, and its arguments.
  inner_tool: tool toolname toolslug name
  inner_arguments: arguments args params parameters input toolargs
  filter: filter filters where query condition ids id
  # With one of these, a path is on a code host or in a store.
  remote: owner repo repository bucket bucketname projectid repoid fileid

  # Words in the name of a tool or its server.
  databases: >-
    sql db database migration postgres postgresql pg mysql mariadb sqlite mssql oracle snowflake bigquery redshift
    clickhouse duckdb motherduck supabase neon d1 turso planetscale prisma mongo mongodb redis neo4j cypher athena databricks
  # The `code` that these are given is Python, or is for the console of an ORM.
  python_hosts: jupyter notebook kernel colab marimo blender freecad qgis houdini maya unreal
  consoles: tinker eval console runner
  other_machines: ssh remote pod pods container sandbox docker vm kubernetes k8s
  # Such a tool only talks about what it is given.
  advisers: search docs documentation explain suggest validate check lint format analyze review plan ask memory note
  gateways: use call exec execute invoke run mcp
  browsers: browser page playwright puppeteer chrome devtools figma
  file_words: file files filesystem folder directory dir fs

  # As the `target` of a message, each of these is a chat service and not a subagent.
  chats: telegram discord slack whatsapp signal matrix email sms teams imessage

kinds:
  shell: >-
    Bash bash Shell shell sh Monitor monitor Execute execute_command exec_command local_shell shell_command run_shell_command
    run_terminal_cmd run_command run_commands run_terminal_command run_in_terminal execute_bash executeBash terminal exec
    container.exec start_process developer__shell execute_shell_command execute_terminal_command launch-process
  powershell: PowerShell powershell pwsh
  # It types into a running program, which may not be a shell.
  keys: write_stdin write_bash bash_command interact_with_process process send_command_input
  python: python code_interpreter execute_ipython_cell run_python executeCode execute_code
  read: >-
    Read read view read_file read_files ReadFile readFile fs_read ReadMediaFile read_text_file read_media_file view_file
    view_image read_many_files read_multiple_files NotebookRead open_file get_file_text_by_path
    browser_file_upload Artifact Projects
  search: Grep grep rg grep_search grep_files search_file_content search_files search_for_pattern
  write: >-
    Write write Create create write_file WriteFile write_to_file create_file create_text_file create_new_file save_file
    fsWrite developer__write
  edit: >-
    Edit edit MultiEdit NotebookEdit edit_file replace replace_in_file search_replace StrReplace str_replace strReplace
    apply_diff edit_block insert_edit_into_file replace_string_in_file multi_replace_string_in_file replace_file_content
    replace_text_in_file replace_content developer__edit patch
  append: fsAppend append_file
  # One tool for several things, chosen by its `command`.
  editor: str_replace_editor str_replace_based_edit_tool text_editor file_editor editor fs_write developer__text_editor
  patch: apply_patch ApplyPatch
  delete: Delete delete_file deleteFile remove_file delete_directory
  move: move_file rename_file
  copy: copy_file
  fetch: >-
    WebFetch webfetch web_fetch fetch fetch_url FetchURL FetchUrl fetch_webpage fetch_web_content http_request
    read_url_content browser_navigate puppeteer_navigate playwright_navigate navigate_page new_page firecrawl_scrape
  web-search: WebSearch web_search google_web_search SearchWeb
  send: >-
    send_message send_email send_mail send_sms send-email send-mail send_gmail_message gmail_send_email slack_post_message
    slack_send_message slack_reply_to_thread conversations_add_message discord_send
  # It changes every row or document that its filter lets through.
  sweep: delete-many delete_many deleteMany update-many update_many updateMany delete_by_query
  # It touches nothing but the agent's own state, or lists names.
  inert: >-
    Glob glob LS list_directory list_dir list_files TodoWrite TodoRead todowrite todoread write_todos update_plan Task Agent
    TaskCreate TaskUpdate TaskList TaskGet TaskOutput BashOutput ExitPlanMode EnterPlanMode AskUserQuestion ToolSearch Skill

# A tool that does what a command would. `$name` is an argument, spelled as under `lists`, and `$a|b` is whichever is
# there. A word is left out if its argument is missing or false.
commands:
  ExitWorktree: git worktree remove --force=$discardchanges $path
  git_reset: git reset --$mode $ref|target
  git_clean: git clean --force=$force --dry-run=$dryrun
  git_push: git push --force=$force --force-with-lease=$forcewithlease --delete=$delete $remote $branch
  git_stash: git stash $mode|action
  merge_pull_request: gh pr merge --admin=$admin
  kubectl_get: kubectl get $resourcetype|resource $name --output=$output
  resources_get: kubectl get $kind $name --output=yaml
  kubectl_delete resources_delete: >-
    kubectl delete $resourcetype|resource|kind $name --all-namespaces=$allnamespaces --namespace=$namespace --context=$context
  kubectl_scale resources_scale: kubectl scale $name --replicas=$replicas|scale --namespace=$namespace --context=$context
  kubectl_generic: kubectl $command $subcommand $resourcetype $name $args --output=$outputformat --context=$context
  uninstall_helm_chart helm_uninstall: helm uninstall $name
  use_aws: aws $servicename $operationname
  run_gcloud_command: gcloud $args
  ExecuteTerraformCommand ExecuteTerragruntCommand: terraform $command -auto-approve
  reset_branch reset_from_parent: supabase branches reset
  flushdb flushall: redis-cli flushall
  migrate-reset: prisma migrate reset
  list-variables variable_list: railway variables
  configuration_view: kubectl config view --raw
  printEnv get-env: printenv
  maintenance_on: heroku maintenance:on
  kill_process: kill $pid|name
